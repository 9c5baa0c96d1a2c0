import { norm } from './globe.js';

/**
 * Finds the point of a segment that is nearest to the origin.
 *
 * @returns Its share of the way from `(startX, startY)` along `(stepX, stepY)`, from 0 to 1.
 */
export function nearestShare(startX: number, startY: number, stepX: number, stepY: number): number {
  const along = -(startX * stepX + startY * stepY);
  const lengthSquared = stepX * stepX + stepY * stepY;
  return along <= 0 ? 0 : along >= lengthSquared ? 1 : along / lengthSquared;
}

/** The distance from the origin to the segment that runs from `(startX, startY)` along `(stepX, stepY)`. */
export function distanceToSegment(startX: number, startY: number, stepX: number, stepY: number): number {
  const share = nearestShare(startX, startY, stepX, stepY);
  return norm(startX + share * stepX, startY + share * stepY);
}
