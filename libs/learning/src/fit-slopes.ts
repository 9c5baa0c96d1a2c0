import {
  FACTOR_NAMES,
  LatticeGradients,
  Matcher,
  OUTPUT_COUNT,
  type Slopes,
  TRAIT_COUNT,
} from '@roadweave/matcher';
import { Random } from '@roadweave/simulate';
import type { RecordedDrives } from './lattice/recorded-drives.js';
import type { TrainingDrive } from './lattice/training-drives.js';

const FIT = { seed: 1, batchCount: 700, batchSteps: 1000, learningRate: 0.04 };
/** Single batches are noisy, so the result is the mean of the slopes after this share of them. */
const SETTLING_SHARE = 0.25;
/** How hard each slope is pulled towards 0, which keeps it there where the drives say little. */
const PULL = 0.1;
/** How much of its running means Adam keeps at each step. */
const ADAM = { gradient: 0.8, square: 0.95 };

/** Fits how each cost of `hmm` changes with a step's traits, so that true routes are likeliest. */
export function fitSlopes(drives: RecordedDrives, batchCount = FIT.batchCount): Slopes {
  const random = new Random(FIT.seed);
  const [slopes, gradient, mean, square, result] = [0, 1, 2, 3, 4].map(
    () => new Float64Array(FACTOR_NAMES.length * TRAIT_COUNT),
  );
  for (let batch = 1; batch <= batchCount; batch++) {
    gradient.set(slopes.map((slope) => PULL * slope));
    const decoder = new LatticeGradients(drives.map, { slopes: named(slopes) });
    for (let steps = 0; steps < FIT.batchSteps;) steps += addGradient(gradient, drives.draw(random), decoder);
    const averagedCount = Math.max(1, batch - Math.floor(SETTLING_SHARE * batchCount));
    gradient.forEach((value, at) => {
      mean[at] += (1 - ADAM.gradient) * (value - mean[at]);
      square[at] += (1 - ADAM.square) * (value ** 2 - square[at]);
      slopes[at] -= (FIT.learningRate * mean[at]) / Math.sqrt(square[at] / (1 - ADAM.square ** batch)) || 0;
      result[at] += (slopes[at] - result[at]) / averagedCount;
    });
  }
  // How often one fleet's fixes stray says nothing of another's, and ignoring a true one loses a whole visit.
  return { ...named(result.map((slope) => Math.round(100 * slope) / 100 + 0)), outlier: [] };
}

function named(slopes: Float64Array): Slopes {
  return Object.fromEntries(
    FACTOR_NAMES.map((name, at) => [name, [...slopes.subarray(at * TRAIT_COUNT, (at + 1) * TRAIT_COUNT)]]),
  );
}

/** @returns The number of steps that it learnt from. */
function addGradient(
  gradient: Float64Array,
  { map, trace, route }: TrainingDrive,
  decoder: LatticeGradients,
): number {
  const trips = new Matcher(map, decoder).decode(trace);
  for (const { history, slackSeconds } of trips) {
    const observations = history.map(({ observation }) => observation);
    for (const observation of observations) observation.knownOnRoads = true;
    const byFactor = decoder.ofAll(observations, slackSeconds, route.flat());
    decoder.traitsOf(observations).forEach((traits, step) => {
      for (let at = 0; at < gradient.length; at++) {
        gradient[at] +=
          byFactor[step * OUTPUT_COUNT + Math.floor(at / TRAIT_COUNT)] * traits[at % TRAIT_COUNT];
      }
    });
  }
  return trips.reduce((steps, { history }) => steps + history.length, 0);
}
