/**
 * A cell is spelt as its way down a quadtree, coarsest level first. A *letter* is `4 * level + quadrant`,
 * so cells that are near each other share a prefix, and a letter means the same wherever it stands.
 */
export const QUADRANTS = 4;

/** The number of letters in each cell of an N x N grid. */
export const levelsOf = (gridSize: number): number => Math.ceil(Math.log2(gridSize));

export function spellCell(cell: number, gridSize: number): number[] {
  const [row, column] = [Math.floor((cell - 1) / gridSize), (cell - 1) % gridSize];
  const letters: number[] = [];
  for (let level = 0, bit = levelsOf(gridSize) - 1; bit >= 0; level++, bit--) {
    letters.push(QUADRANTS * level + 2 * ((row >> bit) & 1) + ((column >> bit) & 1));
  }
  return letters;
}

export function readCell(letters: readonly number[], gridSize: number): number {
  let [row, column] = [0, 0];
  for (const letter of letters) {
    row = 2 * row + ((letter >> 1) & 1);
    column = 2 * column + (letter & 1);
  }
  return row * gridSize + column + 1;
}
