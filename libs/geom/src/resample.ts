import { planarLength, type PlanarLine, vertexDistance } from './planar-line.js';

/**
 * Places `count` vertices, two or more, at equal distances along a line.
 *
 * @param from - How far along the line the first one lies. Below 0, the first step is prolonged.
 * @param to - How far along it the last one lies. Past the line's length, the last step is prolonged.
 */
export function resample(line: PlanarLine, count: number, from = 0, to = planarLength(line)): PlanarLine {
  const resampled = new Float64Array(2 * count);
  const lastVertex = line.length / 2 - 1;
  let start = 0;
  let end = Math.min(1, lastVertex);
  let startAlong = 0;
  let step = vertexDistance(line, start, end);
  for (let vertex = 0; vertex < count; vertex++) {
    const along = from + ((to - from) * vertex) / (count - 1);
    while (end < lastVertex && startAlong + step < along) {
      startAlong += step;
      start = end++;
      step = vertexDistance(line, start, end);
    }
    const share = step > 0 ? (along - startAlong) / step : 0;
    resampled[2 * vertex] = line[2 * start] + share * (line[2 * end] - line[2 * start]);
    resampled[2 * vertex + 1] = line[2 * start + 1] + share * (line[2 * end + 1] - line[2 * start + 1]);
  }
  return resampled;
}
