import type { Bounds } from '@roadweave/geom';

/** N x N cells over a box in the plane, numbered from 1 at the bottom left, row by row. */
export class Grid {
  readonly cellWidthMetres: number;
  readonly cellHeightMetres: number;

  /** @param size - N, the number of cells along each side. */
  constructor(
    private readonly box: Omit<Bounds, 'extent'>,
    readonly size: number,
  ) {
    this.cellWidthMetres = box.width / size;
    this.cellHeightMetres = box.height / size;
  }

  contains(eastMetres: number, northMetres: number): boolean {
    const { minX, minY, width, height } = this.box;
    return (
      eastMetres >= minX && eastMetres < minX + width && northMetres >= minY && northMetres < minY + height
    );
  }

  /** The cell that holds a place or, for one outside the grid, the nearest cell. */
  cellAt(eastMetres: number, northMetres: number): number {
    const inside = (cells: number): number => Math.min(this.size - 1, Math.max(0, Math.floor(cells)));
    const column = inside((eastMetres - this.box.minX) / this.cellWidthMetres);
    const row = inside((northMetres - this.box.minY) / this.cellHeightMetres);
    return row * this.size + column + 1;
  }
}
