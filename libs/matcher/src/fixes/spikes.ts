import { median } from '@roadweave/geom';
import { type Clock, TOP_METRES_PER_SECOND } from './clock.js';
import { sample } from './sample.js';
import { metresBetween, type UnrolledPath } from './unrolled-path.js';

const LONGEST_SPIKE_FIXES = 30;
/** A step this short is never a spike, so that plain noise is left to the lattice. */
const NOISE_ALLOWANCE_METRES = 50;
/** Without a clock, a step may be this many times the usual one. */
const MOST_USUAL_STEPS = 20;

/**
 * Finds runs of fixes that leap away faster than anything drives, and leap back.
 *
 * @returns Their places in the path, ascending.
 */
export function findSpikes(path: UnrolledPath, { seconds, slackSeconds }: Clock): number[] {
  const count = seconds.length;
  const timed = !Number.isNaN(slackSeconds);
  const usualStepMetres = timed
    ? NaN
    : median(sample(1, count, (at) => metresBetween(path, at - 1, at) || NaN));
  const leaps = (from: number, to: number): boolean =>
    metresBetween(path, from, to) - NOISE_ALLOWANCE_METRES >
    (timed
      ? (seconds[to] - seconds[from] + slackSeconds) * TOP_METRES_PER_SECOND
      : (to - from) * usualStepMetres * MOST_USUAL_STEPS);

  const spikes: number[] = [];
  for (let at = 1; at < count; at++) {
    if (!leaps(at - 1, at)) continue;
    const before = at - 1;
    for (let after = at + 1; after < count && after - at <= LONGEST_SPIKE_FIXES; after++) {
      const returns = metresBetween(path, before, after) < metresBetween(path, after - 1, after);
      if (!returns || !leaps(after - 1, after) || leaps(before, after)) continue;
      while (at < after) spikes.push(at++);
      break;
    }
  }
  return spikes;
}
