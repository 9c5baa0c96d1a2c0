import { LinkIndex, type RoadGraph } from '@roadweave/roadgraph';
import type { Observation } from '../fixes/observation.js';
import { type FactorScaling, type Slopes, slopesFor } from './sparse-factors.js';
import { markAlternatives } from './alternatives.js';
import { chooseWay, weighArcs } from '../posterior/contest.js';
import { EdgeChances } from '../posterior/edge-chances.js';
import { findContests } from '../posterior/find-contests.js';
import { Candidate } from './candidate.js';
import { Labels } from './labels.js';
import { PathWriter } from './path-writer.js';
import { EdgeCosts, type Habits } from './edge-costs.js';
import { canBridge, StepCosts } from './step-costs.js';
import { StepSearch } from './step-search.js';

/** A longer run of bad fixes is a stretch off the roads, or a new part. */
const MOST_OUTLIERS_IN_A_ROW = 2;

/** So many observations show whether the noise was much underestimated. */
export const PILOT_OBSERVATIONS = 14;

/** Tells from the start of a history whether the rest is not worth decoding. */
export type PilotTest = (pilot: readonly Candidate[]) => boolean;

/** What can change the costs of `hmm`. */
export interface DecoderOptions {
  habits?: Habits;
  scaling?: FactorScaling;
  /** Default: the fitted ones. */
  slopes?: Slopes;
}

/** The explanations that are alive after an observation. */
export interface Beam {
  /** Cheapest first, then those that ignore the observation. */
  onRoads: Candidate[];
  offRoad: Candidate;
}

/**
 * The hidden Markov model of Newson and Krumm (2009), decoded by Viterbi's algorithm with a beam. Unlike theirs, the
 * lattice is built as it goes, errors have heavy tails, and a history may also ignore a fix or leave the roads.
 * Where other histories come close, the forward-backward algorithm tells how much of each step is in doubt.
 */
export class Decoder {
  protected readonly costs: StepCosts;
  protected readonly edgeCosts: EdgeCosts;
  protected readonly edgeChances: EdgeChances;
  private readonly labels: Labels;
  private readonly search: StepSearch;
  private readonly writer: PathWriter;

  constructor(graph: RoadGraph, { habits, scaling, slopes = slopesFor(graph) }: DecoderOptions = {}) {
    this.costs = new StepCosts(slopes, scaling, habits !== undefined);
    this.edgeCosts = new EdgeCosts(graph, this.costs, habits);
    this.labels = new Labels(graph.stateCount);
    this.search = new StepSearch(graph, new LinkIndex(graph), this.costs, this.edgeCosts, this.labels);
    this.writer = new PathWriter(this.labels, this.costs, this.edgeCosts);
    this.edgeChances = new EdgeChances(graph);
  }

  /** The likeliest history: one candidate for each observation, unless `givesUp` ends it early. */
  decode(observations: readonly Observation[], slackSeconds: number, givesUp?: PilotTest): Candidate[] {
    const { labels, writer } = this;
    let beam = this.start(observations[0]);
    for (let count = 1, writtenCount = 0; count < observations.length; count++) {
      if (givesUp && count === PILOT_OBSERVATIONS && observations.length > count * 2) {
        const pilot = historyOf(cheapest(beam, Infinity), count);
        if (givesUp(pilot)) return pilot;
      }
      if (labels.isFull) {
        // Any of them may yet win.
        findContests(candidatesOf(beam), ({ cost }) => -cost, new Array(count - writtenCount), writer);
        labels.clear();
        writtenCount = count;
      }
      beam = this.step(beam, observations[count], slackSeconds);
    }
    const history = new Array<Candidate>(observations.length);
    // A last fix that is ignored has no later step to pay for the way to it.
    const { roadless } = this.costs;
    const contests = findContests(
      candidatesOf(beam),
      (last) => roadless * outliersInARow(last),
      history,
      writer,
    );
    for (const contest of contests) {
      chooseWay(contest, history, ({ nats }) => nats);
      weighArcs(contest);
      this.edgeChances.markDoubts(contest, history);
    }
    markAlternatives(history[history.length - 1], beam.onRoads);
    return history;
  }

  /** The candidate in which the cheapest history ends, if no observation follows. */
  conclude(beam: Beam): Candidate {
    const best = cheapest(beam, this.costs.roadless);
    markAlternatives(best, beam.onRoads);
    return best;
  }

  /** Takes one more observation, for a caller that decodes as fixes come. The candidates have their paths, but no rivals. */
  advance(beam: Beam, observation: Observation, slackSeconds: number): Beam {
    this.labels.clear();
    const next = this.step(beam, observation, slackSeconds);
    for (const candidate of next.onRoads) this.writer.write(candidate, 0);
    return next;
  }

  start(observation: Observation): Beam {
    const { costs, search } = this;
    this.labels.clear();
    costs.prepare(observation, observation);
    const offRoad = Candidate.offRoad(
      undefined,
      observation,
      observation.mode.leavingCost + costs.offRoad(observation),
    );
    search.begin(offRoad);
    search.startAnew(0);
    return { onRoads: search.survivors(undefined), offRoad };
  }

  private step(beam: Beam, observation: Observation, slackSeconds: number): Beam {
    const { costs, search } = this;
    const previous = beam.offRoad.observation;
    costs.prepare(previous, observation);

    // Leaving the roads is paid for in full on leaving, so that coming back competes fairly.
    const { leavingCost } = observation.mode;
    const best = cheapest(beam, Infinity);
    const staysOff = beam.offRoad.cost <= best.cost + leavingCost;
    const beforeRestart = staysOff ? beam.offRoad : best;
    const restartCost = beforeRestart.cost + (staysOff ? 0 : leavingCost) + costs.roadless;
    const offRoad = Candidate.offRoad(beforeRestart, observation, restartCost + costs.offRoad(observation));

    search.begin(offRoad);
    const bridged = canBridge(previous, observation);
    if (bridged) search.driveOn(beam.onRoads, slackSeconds);
    if (restartCost < search.bound) search.startAnew(restartCost);
    const onRoads = search.survivors(beforeRestart);

    for (const candidate of beam.onRoads) {
      const cost = candidate.cost + costs.outlier;
      // The best history may always ignore a fix: one that fits a wrong road well shows only at the next.
      const survives = cost < search.bound || candidate === best;
      if (survives && outliersInARow(candidate) < MOST_OUTLIERS_IN_A_ROW && bridged) {
        onRoads.push(candidate.ignoring(observation, cost));
      }
    }
    return { onRoads, offRoad };
  }
}

/** @param ignoringCost - What to add for each observation that a candidate has just ignored. */
export function cheapest({ onRoads, offRoad }: Beam, ignoringCost: number): Candidate {
  let best = offRoad;
  let leastCost = offRoad.cost;
  for (const candidate of onRoads) {
    const cost =
      candidate.cost + (candidate.ignoresObservation ? ignoringCost * outliersInARow(candidate) : 0);
    if (cost >= leastCost) continue;
    best = candidate;
    leastCost = cost;
  }
  return best;
}

const candidatesOf = ({ onRoads, offRoad }: Beam): Candidate[] =>
  [offRoad, ...onRoads].filter(({ cost }) => cost < Infinity);

function historyOf(last: Candidate, length: number): Candidate[] {
  const history = new Array<Candidate>(length);
  for (let step: Candidate | undefined = last; step; step = step.previous) history[--length] = step;
  return history;
}

function outliersInARow(candidate: Candidate): number {
  return candidate.ignoresObservation ? 1 + outliersInARow(candidate.previous as Candidate) : 0;
}
