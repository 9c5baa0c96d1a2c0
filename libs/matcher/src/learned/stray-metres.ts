import type { Arc, Candidate } from '../lattice/candidate.js';
import type { PathCursor } from '../lattice/path-cursor.js';

/**
 * Gives the function that tells an arc's metres off the true route, less those on it. Only the true edges of about that
 * time count, or a route would gain by driving a true road twice.
 */
export function strayMetresOf(
  history: readonly Candidate[],
  trueEdges: readonly number[],
  path: PathCursor,
): (arc: Arc) => number {
  const entered = history.flatMap(({ path: edges, edge, isOnRoad }, at) =>
    (edges ?? (isOnRoad ? [edge] : [])).map((own) => ({ edge: own, at })),
  );
  const pairs = commonSubsequence(
    entered.map(({ edge }) => edge),
    trueEdges,
  );
  const edgesAt = history.map((_, at) => {
    const first = pairs.findLast(([own]) => entered[own].at <= at - 2)?.[1] ?? 0;
    const last = pairs.find(([own]) => entered[own].at >= at + 2)?.[1] ?? Infinity;
    return new Set(trueEdges.slice(first, last + 1));
  });
  return ({ step, at }) => {
    let metres = 0;
    for (path.of(step); path.next();) metres += edgesAt[at].has(path.edge) ? -path.metres : path.metres;
    return metres;
  };
}

/** The places in both lists of a longest subsequence that they share. */
function commonSubsequence(one: readonly number[], other: readonly number[]): [number, number][] {
  const width = other.length + 1;
  const lengths = new Uint16Array((one.length + 1) * width);
  for (let row = one.length - 1; row >= 0; row--) {
    for (let column = other.length - 1, at = row * width + column; column >= 0; column--, at--) {
      lengths[at] =
        one[row] === other[column]
          ? 1 + lengths[at + width + 1]
          : Math.max(lengths[at + width], lengths[at + 1]);
    }
  }
  const pairs: [number, number][] = [];
  for (let [row, column] = [0, 0]; row < one.length && column < other.length;) {
    if (one[row] === other[column]) pairs.push([row++, column++]);
    else if (lengths[(row + 1) * width + column] >= lengths[row * width + column + 1]) row++;
    else column++;
  }
  return pairs;
}
