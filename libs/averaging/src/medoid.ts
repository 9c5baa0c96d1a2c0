import { frechetDistance, type PlanarLine, resample, reversedLine } from '@roadweave/geom';

/** Passes are compared at this many evenly spaced points, so that sampling rates play no part. */
const COMPARED_POINTS = 16;

/** A larger set is stood in for by this many of its passes, which keeps the time linear. */
const MAX_JUDGES = 64;

/** The pass with the least sum of squared Fréchet distances to the others, whichever way each runs. */
export function medoid(passes: readonly PlanarLine[]): PlanarLine {
  const outlines = passes.map((pass) => resample(pass, COMPARED_POINTS));
  const judgeCount = Math.min(MAX_JUDGES, passes.length);
  const judges = Array.from(
    { length: judgeCount },
    (_, at) => outlines[Math.floor((at * passes.length) / judgeCount)],
  );
  const costs = outlines.map((outline) => {
    const reversed = reversedLine(outline);
    return judges.reduce(
      (sum, judge) => sum + Math.min(frechetDistance(outline, judge), frechetDistance(reversed, judge)) ** 2,
      0,
    );
  });
  return passes[costs.reduce((best, cost, index) => (cost < costs[best] ? index : best), 0)].slice();
}
