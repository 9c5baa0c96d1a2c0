import type { Trace } from '@roadweave/core';
import { METRES_PER_DEGREE, metresPerLonDegree, norm, wrapDegrees } from '@roadweave/geom';

/**
 * Positions on a plane that is rolled out along the trace, step by step. The difference between
 * two fixes that are close in the sequence is true in metres, however far the whole trace travels.
 */
export interface UnrolledPath {
  eastMetres: Float64Array;
  northMetres: Float64Array;
}

/** Over this much latitude, the length of a degree of longitude changes by about 0.01%. */
const SAME_SCALE_DEGREES = 0.005;

export function unroll({ lons, lats }: Trace, fixes: Uint32Array): UnrolledPath {
  const eastMetres = new Float64Array(fixes.length);
  const northMetres = new Float64Array(fixes.length);
  let scaleLat = Infinity;
  let metresPerLon = 0;
  for (let at = 1; at < fixes.length; at++) {
    const middleLat = (lats[fixes[at - 1]] + lats[fixes[at]]) / 2;
    if (Math.abs(middleLat - scaleLat) > SAME_SCALE_DEGREES) {
      metresPerLon = metresPerLonDegree((scaleLat = middleLat));
    }
    eastMetres[at] = eastMetres[at - 1] + wrapDegrees(lons[fixes[at]] - lons[fixes[at - 1]]) * metresPerLon;
    northMetres[at] = (lats[fixes[at]] - lats[fixes[0]]) * METRES_PER_DEGREE;
  }
  return { eastMetres, northMetres };
}

export function metresBetween({ eastMetres, northMetres }: UnrolledPath, from: number, to: number): number {
  return norm(eastMetres[to] - eastMetres[from], northMetres[to] - northMetres[from]);
}
