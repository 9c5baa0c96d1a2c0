import type { Trace } from '@roadweave/core';
import { distanceMetres } from '@roadweave/geom';

/** Recorded order wins over time order if its path is shorter by this share, plus these metres. */
const CLEARLY_SHORTER = { share: 0.02, metres: 30 };

/**
 * Lists the fixes that have a position, in the order in which they were driven.
 *
 * That is time order, unless the recorded order makes a clearly shorter path: then the clock jumped.
 * A fix without a time stays behind the one that it was recorded after.
 */
export function inDrivingOrder(trace: Trace): Uint32Array {
  const recorded = placedFixes(trace);
  const { forwards, backwards } = countClockSteps(trace.times, recorded);
  if (backwards === 0) return recorded;

  const oldestFirst = backwards > forwards ? recorded.toReversed() : recorded;
  const sorted = sortedByTime(trace.times, oldestFirst);
  const leastSortedMetres =
    pathMetres(trace, oldestFirst) * (1 + CLEARLY_SHORTER.share) + CLEARLY_SHORTER.metres;
  return pathMetres(trace, sorted) > leastSortedMetres ? oldestFirst : sorted;
}

function placedFixes({ lons, lats }: Trace): Uint32Array {
  const fixes = new Uint32Array(lons.length);
  let count = 0;
  for (let fix = 0; fix < lons.length; fix++) {
    if (Math.abs(lons[fix]) <= 180 && Math.abs(lats[fix]) <= 90) fixes[count++] = fix;
  }
  return fixes.subarray(0, count);
}

function countClockSteps(times: Float64Array, fixes: Uint32Array): { forwards: number; backwards: number } {
  let forwards = 0;
  let backwards = 0;
  let lastTime = NaN;
  for (let at = 0; at < fixes.length; at++) {
    const time = times[fixes[at]];
    if (time > lastTime) forwards++;
    else if (time < lastTime) backwards++;
    if (!Number.isNaN(time)) lastTime = time;
  }
  return { forwards, backwards };
}

function sortedByTime(times: Float64Array, fixes: Uint32Array): Uint32Array {
  const keys = new Float64Array(times.length);
  let lastTime = -Number.MAX_VALUE;
  for (const fix of fixes) keys[fix] = lastTime = Number.isNaN(times[fix]) ? lastTime : times[fix];
  return fixes.toSorted((a, b) => keys[a] - keys[b]);
}

function pathMetres({ lons, lats }: Trace, fixes: Uint32Array): number {
  let metres = 0;
  for (let at = 1; at < fixes.length; at++) {
    metres += distanceMetres(lons[fixes[at - 1]], lats[fixes[at - 1]], lons[fixes[at]], lats[fixes[at]]);
  }
  return metres;
}
