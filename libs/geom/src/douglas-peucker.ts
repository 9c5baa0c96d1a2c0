import { pickVertices, type PlanarLine } from './planar-line.js';
import { distanceToSegment } from './segment.js';

/** The numbers, in rising order, of the vertices that Douglas-Peucker keeps. */
export function significantVertices(line: PlanarLine, tolerance: number): number[] {
  const kept = [0];
  const pending = line.length > 2 ? [line.length / 2 - 1] : [];
  while (pending.length > 0) {
    const start = kept[kept.length - 1];
    const end = pending[pending.length - 1];
    const farthest = farthestBeyond(line, start, end, tolerance);
    if (farthest >= 0) {
      pending.push(farthest);
    } else {
      kept.push(end);
      pending.pop();
    }
  }
  return kept;
}

/** Simplifies a line so that no vertex left out lies farther than `tolerance` from the result. */
export function douglasPeucker(line: PlanarLine, tolerance: number): PlanarLine {
  return pickVertices(line, significantVertices(line, tolerance));
}

/** The vertex between two others that is farthest from their chord, or -1 if all are within `tolerance`. */
function farthestBeyond(line: PlanarLine, start: number, end: number, tolerance: number): number {
  const startX = line[2 * start];
  const startY = line[2 * start + 1];
  const chordX = line[2 * end] - startX;
  const chordY = line[2 * end + 1] - startY;
  let farthest = -1;
  let greatest = tolerance;
  for (let vertex = start + 1; vertex < end; vertex++) {
    const distance = distanceToSegment(
      startX - line[2 * vertex],
      startY - line[2 * vertex + 1],
      chordX,
      chordY,
    );
    if (distance > greatest) {
      farthest = vertex;
      greatest = distance;
    }
  }
  return farthest;
}
