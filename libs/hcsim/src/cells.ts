import type { PlanarLine } from '@roadweave/geom';

/** A cell's key is `column * COLUMN_STRIDE + row`, which is unique while rows stay within half the stride. */
const COLUMN_STRIDE = 2 ** 20;

const NEIGHBOUR_STEPS = [-1, 0, 1]
  .flatMap((columns) => [-1, 0, 1].map((rows) => columns * COLUMN_STRIDE + rows))
  .filter((step) => step !== 0);

/** The keys of the cells that a line runs through, in a grid that has a cell centred on the origin. */
export function cellsOf(line: PlanarLine, cellSize: number): Set<number> {
  const grid = line.map((value) => Math.round(value / cellSize));
  const cells = new Set([grid[0] * COLUMN_STRIDE + grid[1]]);
  for (let at = 2; at < grid.length; at += 2) {
    const columns = grid[at] - grid[at - 2];
    const rows = grid[at + 1] - grid[at - 1];
    const steps = Math.max(Math.abs(columns), Math.abs(rows));
    for (let step = 1; step <= steps; step++) {
      const column = Math.round(grid[at - 2] + (columns * step) / steps);
      const row = Math.round(grid[at - 1] + (rows * step) / steps);
      cells.add(column * COLUMN_STRIDE + row);
    }
  }
  return cells;
}

/** Whether one of a cell's eight neighbours is among `cells`. */
export function touches(cell: number, cells: ReadonlySet<number>): boolean {
  return NEIGHBOUR_STEPS.some((step) => cells.has(cell + step));
}
