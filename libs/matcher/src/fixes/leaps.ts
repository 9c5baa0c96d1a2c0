import { median } from '@roadweave/geom';
import { type Clock, TOP_METRES_PER_SECOND } from './clock.js';
import { sample } from './sample.js';
import { metresBetween, type UnrolledPath } from './unrolled-path.js';

const LONGEST_SPIKE_FIXES = 30;
/** At either end of a trace this many fixes can be stale, as after a cold start. */
const MOST_STALE_FIXES = 2;
/** A step this short is never a leap, so that plain noise is left to the lattice. */
const NOISE_ALLOWANCE_METRES = 50;
/** Without a clock, a step may be this many times the usual one. */
const MOST_USUAL_STEPS = 10;
/** A step is a silence if it lasts this many periods and covers this many metres. */
const SILENCE = { periods: 8, metres: 200 };

/** Makes a test of whether two points are further apart than anything could have driven. */
function leapTest(drive: UnrolledPath & Clock): (from: number, to: number) => boolean {
  const { seconds, slackSeconds } = drive;
  const excessMetres = (from: number, to: number): number =>
    metresBetween(drive, from, to) - NOISE_ALLOWANCE_METRES;
  if (!Number.isNaN(slackSeconds)) {
    return (from, to) =>
      excessMetres(from, to) > (seconds[to] - seconds[from] + slackSeconds) * TOP_METRES_PER_SECOND;
  }
  const usualStepMetres = median(sample(1, seconds.length, (at) => metresBetween(drive, at - 1, at) || NaN));
  return (from, to) => excessMetres(from, to) > (to - from) * usualStepMetres * MOST_USUAL_STEPS;
}

/** Makes a test of whether the step after a point hides where the vehicle went: it is a leap, or a silence. */
export function outageTest(drive: UnrolledPath & Clock): (point: number) => boolean {
  const { seconds, periodSeconds } = drive;
  const leaps = leapTest(drive);
  return (point) =>
    leaps(point, point + 1) ||
    (seconds[point + 1] - seconds[point] > SILENCE.periods * periodSeconds &&
      metresBetween(drive, point, point + 1) > SILENCE.metres);
}

/** Finds the points of the runs that leap away and leap back, or that a leap cuts off at either end. */
export function findSpikes(drive: UnrolledPath & Clock): Set<number> {
  const count = drive.seconds.length;
  const leaps = leapTest(drive);
  const returnFrom = (first: number): number | undefined => {
    for (let after = first + 1; after < count && after - first <= LONGEST_SPIKE_FIXES; after++) {
      const comesNearer = metresBetween(drive, first - 1, after) < metresBetween(drive, after - 1, after);
      if (comesNearer && leaps(after - 1, after) && !leaps(first - 1, after)) return after;
    }
    return undefined;
  };

  const spikes = new Set<number>();
  const mark = (first: number, end: number): void => {
    for (let point = first; point < end; point++) spikes.add(point);
  };
  for (let point = 1; point < count; point++) {
    if (!leaps(point - 1, point)) continue;
    const after = returnFrom(point);
    if (after !== undefined) {
      mark(point, after);
      point = after;
    } else if (point <= MOST_STALE_FIXES && point < count - point) mark(0, point);
    else if (count - point <= MOST_STALE_FIXES && count - point < point) mark(point, count);
  }
  return spikes;
}
