import { InputError } from '@roadweave/core';
import { readRoutes } from '@roadweave/formats';
import { meanRouteAccuracy, measureOverlap, routeAccuracy } from '@roadweave/matcher';

/** Route accuracy, from 0 to 1: the length that two routes share, over the length of the longer. */
export interface RouteScores {
  /** For each trace of the truth. One that was not matched scores 0. */
  traces: { trace: string; trueMetres: number; accuracy: number }[];
  /** Weighted by true length. */
  mean: number;
}

/** Scores matched routes against true ones. Both files are GeoJSON lines with a `trace` property. */
export async function scoreRoutes(truthFile: string, matchedFile: string): Promise<RouteScores> {
  const truth = await readRoutes(truthFile);
  const matched = await readRoutes(matchedFile);
  const overlaps = [...truth].map(([trace, lines]) => ({
    trace,
    ...measureOverlap(lines, matched.get(trace) ?? []),
  }));
  if (!overlaps.some(({ trueMetres }) => trueMetres > 0)) {
    throw new InputError('it holds no route', { file: truthFile });
  }
  return {
    traces: overlaps.map((overlap) => ({
      trace: overlap.trace,
      trueMetres: overlap.trueMetres,
      accuracy: routeAccuracy(overlap),
    })),
    mean: meanRouteAccuracy(overlaps),
  };
}
