import { InputError } from '@roadweave/core';
import { boundsOf, LocalProjection, type PlanarLine } from '@roadweave/geom';
import { cellsOf, touches } from './cells.js';

/** The cell sizes over which HC-SIM averages, as shares of the unit square's side. */
const CELL_SIZES = [0.005, 0.01, 0.02, 0.04, 0.08, 0.16];

/** How far from the origin a vertex may lie. Work grows with the cells crossed. */
const MAX_COORDINATE = 100;

/** C-SIM: the share of two lines' grid cells that the other line runs through or next to, from 0 to 1. */
export function cSim(a: PlanarLine, b: PlanarLine, cellSize: number): number {
  const cellsA = cellsOf(a, cellSize);
  const cellsB = cellsOf(b, cellSize);
  const union = new Set([...cellsA, ...cellsB]);
  let agreeing = 0;
  for (const cell of union) {
    const others = cellsA.has(cell) ? cellsB : cellsA;
    if (others.has(cell) || touches(cell, others)) agreeing++;
  }
  return agreeing / union.size;
}

/** HC-SIM of two lines in or near the unit square: the mean C-SIM over six cell sizes, from 0 to 1. */
export function hcSim(a: PlanarLine, b: PlanarLine): number {
  for (const line of [a, b]) {
    if (line.length === 0) throw new InputError('a line to score has no points');
    const stray = line.find((value) => !(Math.abs(value) <= MAX_COORDINATE));
    if (stray !== undefined) {
      throw new InputError(`HC-SIM needs lines scaled to the unit square, but a coordinate is ${stray}`);
    }
  }
  return CELL_SIZES.reduce((sum, cellSize) => sum + cSim(a, b, cellSize), 0) / CELL_SIZES.length;
}

/**
 * HC-SIM of two lines in degrees, as `lon0, lat0, ...`. They are projected to metres, then shifted and scaled
 * together, keeping their shape, so that the box around both just fits the unit square.
 */
export function geographicHcSim(lonLatsA: ArrayLike<number>, lonLatsB: ArrayLike<number>): number {
  const projection = new LocalProjection(lonLatsA[0], lonLatsA[1]);
  const lines = [projection.toMetres(lonLatsA), projection.toMetres(lonLatsB)];
  const { minX, minY, extent } = boundsOf(lines);
  const [a, b] = lines.map((line) =>
    line.map((metres, at) => (metres - (at % 2 ? minY : minX)) / (extent || 1)),
  );
  return hcSim(a, b);
}
