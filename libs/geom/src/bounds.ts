import type { PlanarLine } from './planar-line.js';

/** An upright box in a plane. */
export interface Bounds {
  minX: number;
  minY: number;
  width: number;
  height: number;
  /** The longer side. */
  extent: number;
}

/** The smallest upright box around some lines, of which one at least has a vertex. */
export function boundsOf(lines: readonly PlanarLine[]): Bounds {
  let [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const line of lines) {
    for (let at = 0; at < line.length; at += 2) {
      minX = Math.min(minX, line[at]);
      maxX = Math.max(maxX, line[at]);
      minY = Math.min(minY, line[at + 1]);
      maxY = Math.max(maxY, line[at + 1]);
    }
  }
  const [width, height] = [maxX - minX, maxY - minY];
  return { minX, minY, width, height, extent: Math.max(width, height) };
}
