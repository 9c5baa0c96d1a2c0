import type { Trace } from '@roadweave/core';
import { LocalProjection } from '@roadweave/geom';
import type { Random } from './random.js';

/** How to make a real trace harder. */
export interface Degradation {
  /** Keep a fix only this long after the last one kept; 0 keeps all. The two ends always stay. */
  periodSeconds: number;
  /** Independent normal error to add on each axis. */
  sigmaMetres: number;
}

/** Thins a trace and adds noise to it. */
export function degrade(
  { id, lons, lats, times }: Trace,
  { periodSeconds, sigmaMetres }: Degradation,
  random: Random,
): Trace {
  const kept: number[] = [];
  for (let fix = 0; fix < lons.length; fix++) {
    const tooSoon = Math.abs(times[fix] - times[kept[kept.length - 1]]) < periodSeconds;
    if (!tooSoon || fix === lons.length - 1) kept.push(fix);
  }
  const places = kept.map((fix) =>
    new LocalProjection(lons[fix], lats[fix]).toDegrees([
      sigmaMetres * random.normal(),
      sigmaMetres * random.normal(),
    ]),
  );
  return {
    id,
    lons: Float64Array.from(places, ([lon]) => lon),
    lats: Float64Array.from(places, ([, lat]) => lat),
    times: Float64Array.from(kept, (fix) => times[fix]),
  };
}
