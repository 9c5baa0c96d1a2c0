import { STATUS_CODE } from '@roadweave/core';
import type { Drive, Span } from '../fixes/drive.js';
import type { Leg } from './leg.js';

/** What became of every fix. */
export interface Account {
  /** For each point, the index of its leg, or -1. */
  legOfPoint: Int32Array;
  /** For each fix, a {@link STATUS_CODE}. */
  statuses: Uint8Array;
}

/**
 * Gives each fix to a leg, or calls it an outlier.
 *
 * @param pauses - Stays between trips; they go to the leg that ends there, or else to the one that starts there.
 * @param ignoredPoints - The observations that the lattice passed over.
 */
export function accountForFixes(
  { trace, fixes, spikes }: Drive,
  legs: readonly Leg[],
  pauses: readonly Span[],
  ignoredPoints: readonly number[],
): Account {
  const legOfPoint = new Int32Array(fixes.length).fill(-1);
  // Road legs go last, because they keep the points that they share with their neighbours off the roads.
  for (const kind of ['offroad', 'road']) {
    legs.forEach(({ part, first, last }, leg) => part.kind === kind && legOfPoint.fill(leg, first, last + 1));
  }
  for (const { first, last } of pauses) {
    const leg = legOfPoint[first] >= 0 ? legOfPoint[first] : legOfPoint[last];
    legOfPoint.fill(leg, first, legOfPoint[last] >= 0 ? last : last + 1);
  }
  for (const point of ignoredPoints) if (legs[legOfPoint[point]]?.onRoad) legOfPoint[point] = -1;

  const statusOfLeg = legs.map(({ onRoad }) => (onRoad ? STATUS_CODE.matched : STATUS_CODE.offroad));
  const leftOver = legs.length > 0 ? STATUS_CODE.outlier : STATUS_CODE.unmatched;
  const statuses = new Uint8Array(trace.lons.length).fill(STATUS_CODE.invalid);
  for (const fix of spikes) statuses[fix] = leftOver;
  for (let point = 0; point < fixes.length; point++) {
    statuses[fixes[point]] = legOfPoint[point] < 0 ? leftOver : statusOfLeg[legOfPoint[point]];
  }
  return { legOfPoint, statuses };
}
