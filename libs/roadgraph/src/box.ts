import type { BBox } from 'rbush';

/** The box round the vertices from `first` up to `end`. */
export function boxAround(
  first: number,
  end: number,
  xOf: (vertex: number) => number,
  yOf: (vertex: number) => number,
): BBox {
  const box = { minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity };
  for (let vertex = first; vertex < end; vertex++) {
    const x = xOf(vertex);
    const y = yOf(vertex);
    box.minX = Math.min(box.minX, x);
    box.maxX = Math.max(box.maxX, x);
    box.minY = Math.min(box.minY, y);
    box.maxY = Math.max(box.maxY, y);
  }
  return box;
}
