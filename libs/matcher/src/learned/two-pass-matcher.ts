import type { Trace } from '@roadweave/core';
import type { RoadGraph } from '@roadweave/roadgraph';
import { logisticCalibration } from '../confidence/calibration.js';
import { CONFIDENCE_COEFFICIENTS } from '../confidence/fitted-coefficients.js';
import type { Observation } from '../fixes/observation.js';
import type { Candidate } from '../lattice/candidate.js';
import { NO_FACTORS } from '../lattice/factors.js';
import type { Habits } from '../lattice/edge-costs.js';
import { Matcher, type TraceDraft } from '../matcher.js';
import { contestsOf } from '../posterior/contest.js';
import { TripDecoder } from '../trip-decoder.js';
import { StepFeatures } from './step-features.js';
import { WeighingDecoder } from './weighing-decoder.js';

/** A contest is open to a model if it puts this many metres in doubt. Most dense ones do not, and need no more time. */
const LEAST_DOUBT_METRES = 3;

/** A trip as `hmm` decoded it, described for a model. */
export interface TripFeatures {
  history: Candidate[];
  observations: Observation[];
  slackSeconds: number;
  /** A row for each observation. */
  features: Float32Array;
  /** Which of them need the model's outputs. */
  open: Uint8Array;
}

/** Gives each trip's open observations the model's outputs. */
export type StepModel = (described: readonly TripFeatures[]) => void;

/**
 * Gives a trip's open observations their factors and their weights for paths.
 *
 * @param outputs - A row for each observation: the logarithms of some factors, then `pathWeightCount` weights.
 */
export function setOutputs(
  { observations, open }: TripFeatures,
  outputs: Float32Array,
  pathWeightCount: number,
): void {
  const width = outputs.length / observations.length;
  observations.forEach((observation, at) => {
    if (!open[at]) return;
    const [first, end] = [at * width, (at + 1) * width];
    if (pathWeightCount > 0) observation.pathWeights = outputs.subarray(end - pathWeightCount, end);
    observation.factors = NO_FACTORS;
    for (let factor = 0; factor < width - pathWeightCount; factor++) {
      if (outputs[first + factor] === 0) continue;
      if (observation.factors === NO_FACTORS) observation.factors = NO_FACTORS.slice();
      observation.factors[factor] = Math.exp(outputs[first + factor]);
    }
  });
}

/**
 * Decodes with `hmm`, shows the result to a model, and lets that weigh the rival paths. If the model also changes the
 * costs of the search, as a fleet's does, the search runs again first.
 */
export class TwoPassMatcher extends Matcher {
  protected override readonly batchPoints = 20_000;
  private readonly features: StepFeatures;
  private readonly second: WeighingDecoder;
  private readonly secondTripDecoder: TripDecoder;

  constructor(
    graph: RoadGraph,
    private readonly weigh: StepModel,
    private readonly habits?: Habits,
  ) {
    super(graph);
    this.confidence.calibration = logisticCalibration(CONFIDENCE_COEFFICIENTS.seq2seq);
    this.features = new StepFeatures(graph);
    this.second = new WeighingDecoder(graph, { habits });
    this.secondTripDecoder = new TripDecoder(this.second, this.nearest);
  }

  protected override revise(drafts: readonly TraceDraft[]): TripDecoder {
    const described = drafts.map((draft) => this.featuresOf(draft));
    this.weigh(described.flat());
    drafts.forEach(({ histories }, at) =>
      described[at].forEach(({ history, observations, open, slackSeconds }, trip) => {
        const changesCosts = observations.some(
          ({ factors }, step) => open[step] && (this.habits || factors !== NO_FACTORS),
        );
        if (changesCosts) histories[trip] = this.second.decode(observations, slackSeconds);
        else this.second.revise(history);
      }),
    );
    return this.secondTripDecoder;
  }

  /** What the model would be shown of a trace. */
  describe(trace: Trace): TripFeatures[] {
    return this.featuresOf(this.draft({ drive: this.driveOf(trace, {}), continuesTrip: false }, {}));
  }

  private featuresOf({ histories, drive: { slackSeconds }, motion }: TraceDraft): TripFeatures[] {
    return histories.map((history) => {
      // The first decoding knows no habits, so it cannot tell where they will matter. An exact line leaves nothing open.
      const open =
        this.habits || motion.isExact
          ? new Uint8Array(history.length).fill(Number(!motion.isExact))
          : openStepsOf(history);
      const features = this.features.of(history, slackSeconds, motion.roughnessMetres);
      return { history, observations: observationsOf(history), slackSeconds, features, open };
    });
  }
}

function openStepsOf(history: readonly Candidate[]): Uint8Array {
  const open = new Uint8Array(history.length);
  for (const { arcs } of contestsOf(history)) {
    const [first, end] = [arcs[0].at, arcs[arcs.length - 1].at + 1];
    let doubtMetres = 0;
    for (let at = first; at < end; at++) doubtMetres += history[at].doubtMetres;
    if (doubtMetres >= LEAST_DOUBT_METRES) open.fill(1, first, end);
  }
  return open;
}

/** The second decoding may move a break in the route by this many observations. */
const BREAK_REACH = 2;

function observationsOf(history: readonly Candidate[]): Observation[] {
  const observations = history.map(({ observation }) => observation);
  for (const observation of observations) observation.knownOnRoads = true;
  history.forEach(({ followsRoads }, at) => {
    if (followsRoads) return;
    for (const near of observations.slice(Math.max(0, at - BREAK_REACH), at + BREAK_REACH + 1)) {
      near.knownOnRoads = false;
    }
  });
  return observations;
}
