import type { Trace } from '@roadweave/core';
import { distanceMetres } from '@roadweave/geom';

/** Under a finer clock, fixes with one time lie so close together that their order does not matter. */
const LEAST_TICK_SECONDS = 10;
/** The work grows with the square of this. A minute at 10 Hz stays below it. */
const MOST_TIED_FIXES = 1000;
const NO_FIX = -1;

type Measure = (fix: number, other: number) => number;

/**
 * Orders the fixes that share a time, as where times are cut to the minute, along a short path from
 * the fix before them to the fix after.
 *
 * @param fixes - In order of time.
 */
export function withTiesInPathOrder({ lons, lats, times }: Trace, fixes: Uint32Array): Uint32Array {
  const metres: Measure = (fix, other) =>
    fix === NO_FIX || other === NO_FIX ? 0 : distanceMetres(lons[fix], lats[fix], lons[other], lats[other]);
  const endOfTie = (start: number): number => {
    let end = start + 1;
    while (end < fixes.length && times[fixes[end]] === times[fixes[start]]) end++;
    return end;
  };
  const ordered = fixes.slice();
  for (let start = 0, end = endOfTie(0); start < fixes.length; start = end, end = endOfTie(end)) {
    const tickSeconds =
      end < fixes.length
        ? times[fixes[end]] - times[fixes[start]]
        : times[fixes[start]] - times[fixes[start - 1]];
    if (end - start < 2 || end - start > MOST_TIED_FIXES || !(tickSeconds >= LEAST_TICK_SECONDS)) continue;
    const tied = [...fixes.subarray(start, end)];
    const following = fixes.subarray(end, Math.min(endOfTie(end), end + MOST_TIED_FIXES));
    ordered.set(
      shortPath(ordered[start - 1] ?? NO_FIX, tied, nearestTo(tied, following, metres), metres),
      start,
    );
  }
  return ordered;
}

function nearestTo(tied: number[], others: Uint32Array, metres: Measure): number {
  let nearest = { fix: NO_FIX, metres: Infinity };
  for (const other of others) {
    for (const fix of tied) {
      if (metres(fix, other) < nearest.metres) nearest = { fix: other, metres: metres(fix, other) };
    }
  }
  return nearest.fix;
}

/** Farthest insertion: the outline of the path comes first, and each further fix goes where it adds least. */
function shortPath(from: number, tied: number[], to: number, metres: Measure): number[] {
  const path = [from, to];
  const gapsMetres = tied.map((fix) => Math.min(metres(fix, from) || Infinity, metres(fix, to) || Infinity));
  while (path.length < tied.length + 2) {
    const farthest = gapsMetres.indexOf(Math.max(...gapsMetres));
    const fix = tied[farthest];
    let best = { at: 1, addedMetres: Infinity };
    for (let at = 1; at < path.length; at++) {
      const addedMetres = metres(path[at - 1], fix) + metres(fix, path[at]) - metres(path[at - 1], path[at]);
      if (addedMetres < best.addedMetres) best = { at, addedMetres };
    }
    path.splice(best.at, 0, fix);
    tied.forEach((other, index) => (gapsMetres[index] = Math.min(gapsMetres[index], metres(other, fix))));
    gapsMetres[farthest] = -1;
  }
  return path.slice(1, -1);
}
