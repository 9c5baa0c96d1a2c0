import type { PlanarLine } from './planar-line.js';

/** The discrete Fréchet distance: the shortest leash with which both lines' vertices can be walked in order. */
export function frechetDistance(a: PlanarLine, b: PlanarLine): number {
  const squaredLeashes = new Float64Array(b.length / 2).fill(Infinity);
  for (let atA = 0; atA < a.length; atA += 2) {
    let diagonal = atA === 0 ? 0 : Infinity;
    let left = Infinity;
    for (let vertexB = 0; vertexB < squaredLeashes.length; vertexB++) {
      const above = squaredLeashes[vertexB];
      const squaredGap = (a[atA] - b[2 * vertexB]) ** 2 + (a[atA + 1] - b[2 * vertexB + 1]) ** 2;
      left = squaredLeashes[vertexB] = Math.max(squaredGap, Math.min(diagonal, above, left));
      diagonal = above;
    }
  }
  return Math.sqrt(squaredLeashes[squaredLeashes.length - 1]);
}
