import type { PlanarLine } from './planar-line.js';

/** A line whose vertex `i` is the centroid of vertex `i` of all the lines that have one. */
export function centroidsByIndex(lines: readonly PlanarLine[]): PlanarLine {
  const means = new Float64Array(lines.reduce((most, line) => Math.max(most, line.length), 0));
  const counts = new Uint32Array(means.length);
  for (const line of lines) {
    for (let at = 0; at < line.length; at++) means[at] += (line[at] - means[at]) / ++counts[at];
  }
  return means;
}
