import type { RoadGraph } from '@roadweave/roadgraph';
import type { Observation } from '../fixes/observation.js';
import type { Arc, Candidate, Contest } from '../lattice/candidate.js';
import { Decoder, type DecoderOptions, type PilotTest } from '../lattice/decoder.js';
import { FACTOR_NAMES } from '../lattice/factors.js';
import { PathCursor } from '../lattice/path-cursor.js';
import { contestsOf, weighArcs } from '../posterior/contest.js';
import { type Pace, PATH_FEATURE_COUNT, PathFeatures } from './path-features.js';

/** A model's outputs for a step: the logarithms of its factors, then its weights for a path's features. */
export const OUTPUT_COUNT = FACTOR_NAMES.length + PATH_FEATURE_COUNT;

/** No feature sets a path further apart from the likeliest than this, so that none counts beyond what a model has seen. */
const MOST_DIFFERENCE = 6;
/** The pace is that of so many steps on either side, and of the whole trip as if for so many seconds. */
const PACE = { steps: 2, tripSeconds: 40 };
/** Where a trip shows little, it is taken to include this much driving in town. */
const TOWN = { seconds: 40, metres: 300, usualSeconds: 25 };

/** Running totals along a history. */
type Progress = Pace & { seconds: number };

/** A decoder that lets a model weigh the rival paths, wherever the observations have its weights. */
export class WeighingDecoder extends Decoder {
  protected readonly path: PathCursor;
  private readonly features: PathFeatures;
  private readonly likeliestRow = new Float32Array(PATH_FEATURE_COUNT);
  private readonly row = new Float32Array(PATH_FEATURE_COUNT);

  constructor(graph: RoadGraph, options?: DecoderOptions) {
    super(graph, options);
    this.path = new PathCursor(graph);
    this.features = new PathFeatures(graph);
  }

  override decode(
    observations: readonly Observation[],
    slackSeconds: number,
    givesUp?: PilotTest,
  ): Candidate[] {
    const history = super.decode(observations, slackSeconds, givesUp);
    this.revise(history);
    return history;
  }

  protected decodeUnweighed(observations: readonly Observation[], slackSeconds: number): Candidate[] {
    return super.decode(observations, slackSeconds);
  }

  /** Decides the contests of the likeliest history again, and changes it in place. */
  revise(history: Candidate[]): void {
    for (const contest of this.weigh(history)) {
      this.edgeChances.chooseSurest(contest, history);
      this.edgeChances.markDoubts(contest, history);
    }
  }

  /**
   * Gives the arcs the model's costs and chances.
   *
   * @param visit - Is shown how each arc's features differ from those of the likeliest history's step.
   * @returns The contests that the model has weights for.
   */
  protected weigh(history: readonly Candidate[], visit?: (arc: Arc, row: Float32Array) => void): Contest[] {
    const { features, likeliestRow, row } = this;
    const contests = contestsOf(history).filter(({ arcs }) => arcs[0].step.observation.pathWeights);
    const progress = contests.length > 0 ? this.progressOf(history) : [];
    for (const contest of contests) {
      const winners = contest.arcs.filter(({ step, at }) => step === history[at]);
      let [lastAt, pace] = [-1, progress[0] as Pace];
      for (const arc of contest.arcs) {
        const { step, at } = arc;
        const weights = step.observation.pathWeights;
        if (step === history[at] || !weights) continue;
        if (at !== lastAt) {
          pace = paceRound(progress, (lastAt = at));
          features.write(winners[at - winners[0].at], pace, likeliestRow);
        }
        features.write(arc, pace, row);
        arc.nats = arc.ownNats;
        for (let each = 0; each < PATH_FEATURE_COUNT; each++) {
          row[each] = Math.max(-MOST_DIFFERENCE, Math.min(MOST_DIFFERENCE, row[each] - likeliestRow[each]));
          arc.nats += weights[each] * row[each];
        }
        visit?.(arc, row);
      }
      weighArcs(contest);
    }
    return contests;
  }

  private progressOf(history: readonly Candidate[]): Progress[] {
    let [seconds, metres, usualSeconds] = [0, 0, 0];
    return history.map((step) => {
      const stepSeconds = step.observation.seconds - (step.previous?.anchor.seconds ?? NaN);
      if (step.path && !step.ignoresObservation && stepSeconds > 0) {
        seconds += stepSeconds;
        for (const path = this.path.of(step); path.next();) {
          metres += path.metres;
          usualSeconds += path.metres * this.features.usualSecondsPerMetre(path.edge);
        }
      }
      return { seconds, metres, usualSeconds };
    });
  }
}

/** It leaves out the step itself, whose rivals are measured against it. */
function paceRound(progress: readonly Progress[], at: number): Pace {
  const upTo = (place: number): Progress => progress[Math.max(0, Math.min(progress.length - 1, place))];
  const round = (name: keyof Progress): number =>
    upTo(at + PACE.steps)[name] - upTo(at)[name] + upTo(at - 1)[name] - upTo(at - 1 - PACE.steps)[name];
  const trip = upTo(Infinity);
  const tripShare = PACE.tripSeconds / (trip.seconds + TOWN.seconds);
  const paceOf = (name: keyof Pace): number =>
    (round(name) + tripShare * (trip[name] + TOWN[name])) / (round('seconds') + PACE.tripSeconds);
  return { metres: paceOf('metres'), usualSeconds: paceOf('usualSeconds') };
}
