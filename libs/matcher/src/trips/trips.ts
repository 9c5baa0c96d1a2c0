import type { Span } from '../fixes/drive.js';

/** Cuts a drive at its pauses, and wherever it is silent for `pauseSeconds`. A pause's inner points are in no trip. */
export function cutIntoTrips(seconds: Float64Array, pauses: readonly Span[], pauseSeconds: number): Span[] {
  const whole = seconds.length > 1 ? [{ first: 0, last: seconds.length - 1 }] : [];
  if (pauseSeconds === Infinity) return whole;

  const endOfPause = new Map(pauses.map(({ first, last }) => [first, last]));
  const trips: Span[] = [];
  for (let first = 0, point = 0; point < seconds.length; point++) {
    const silent = point + 1 === seconds.length || seconds[point + 1] - seconds[point] >= pauseSeconds;
    const resumed = endOfPause.get(point) ?? (silent ? point + 1 : undefined);
    if (resumed === undefined) continue;
    if (point > first) trips.push({ first, last: point });
    first = resumed;
    point = resumed - 1;
  }
  // A vehicle that never moved still stood somewhere.
  return trips.length > 0 || pauses.length === 0 ? trips : whole;
}
