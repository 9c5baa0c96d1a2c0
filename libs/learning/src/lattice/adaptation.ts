import type { Trace } from '@roadweave/core';
import { type Matcher, meanRouteAccuracy, measureOverlap, roadLinesOf } from '@roadweave/matcher';
import { degrade, pickFixes, Random } from '@roadweave/simulate';
import type { Fleet, KnownTrip } from './fleet.js';
import type { LatticeModel } from './lattice-model.js';
import { BATCH_STEPS, exampleMaker, startState, type TrainingExample, trainLattice } from './training.js';

const LEARNING_RATE = 0.004;
/** A small fleet gets few batches, or the model would learn its trips by heart. */
const BATCHES = { perTrip: 0.6, least: 60, most: 2400 };
const THINNED_SECONDS = { least: 30, most: 150 };
/** So many examples are trips as recorded, so that the model keeps what it knows of those. */
const AS_RECORDED_SHARE = 0.05;

/** Trains a model on a fleet's trips, thinned anew each time. Yields the share done. */
export function adapt(
  model: LatticeModel,
  fleet: Fleet,
  seed: number,
  mostSeconds?: number,
  state = startState(model),
): Generator<number> {
  let [random, batch] = [new Random(seed), -1];
  const examplesOf = exampleMaker(fleet.graph, model);
  const drawExamples = (): TrainingExample[] => {
    // Each batch has its own stream, so that a resumed run draws what an unbroken one does.
    if (batch !== state.batch) random = new Random(seed, (batch = state.batch));
    const trip = random.pick(fleet.training);
    return examplesOf(excerptOf(trip, random), trip.route);
  };
  const { perTrip, least, most } = BATCHES;
  const batchCount = Math.min(most, Math.max(least, perTrip * fleet.training.length));
  return trainLattice(model, drawExamples, { batchCount, learningRate: LEARNING_RATE, mostSeconds }, state);
}

function excerptOf({ trace, periodSeconds: recordedSeconds }: KnownTrip, random: Random): Trace {
  const periodSeconds = random.chance(AS_RECORDED_SHARE)
    ? 0
    : random.between(THINNED_SECONDS.least, THINNED_SECONDS.most);
  const stride = Math.max(1, periodSeconds / recordedSeconds || 1);
  // Starting anywhere within the first period keeps other fixes each time.
  const length = Math.min(trace.lons.length, Math.floor((stride * BATCH_STEPS) / 10));
  const first = random.below(Math.min(trace.lons.length - 2, trace.lons.length - length + stride));
  const fixes = Array.from({ length: Math.min(length, trace.lons.length - first) }, (_, at) => first + at);
  return degrade(pickFixes(trace, fixes), { periodSeconds, sigmaMetres: 0 }, random);
}

/** Route accuracy on some trips, thinned to a period; 0 keeps every fix. */
export function accuracyOn(trips: readonly KnownTrip[], periodSeconds: number, matcher: Matcher): number {
  const traces = trips.map(({ trace }) => degrade(trace, { periodSeconds, sigmaMetres: 0 }, new Random(0)));
  return meanRouteAccuracy(
    matcher.matchAll(traces).map((match, at) => measureOverlap(trips[at].lines, roadLinesOf(match))),
  );
}
