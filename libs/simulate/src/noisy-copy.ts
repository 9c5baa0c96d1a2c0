import { norm, type PlanarLine } from '@roadweave/geom';
import type { Random } from './random.js';

/** Gaussian noise, cut off at a distance. */
export interface BoundedNoise {
  /** The standard deviation per axis, before the cut. */
  sigmaMetres: number;
  boundMetres: number;
}

/** Moves each vertex on its own. None moves past the bound, which therefore bounds the Fréchet distance too. */
export function noisyCopy(
  line: PlanarLine,
  { sigmaMetres, boundMetres }: BoundedNoise,
  random: Random,
): PlanarLine {
  const copy = line.slice();
  for (let at = 0; at < copy.length;) {
    const [east, north] = [sigmaMetres * random.normal(), sigmaMetres * random.normal()];
    if (norm(east, north) > boundMetres) continue;
    copy[at++] += east;
    copy[at++] += north;
  }
  return copy;
}
