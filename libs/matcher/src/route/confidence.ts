import { sample } from '../fixes/sample.js';
import type { Candidate } from '../lattice/candidate.js';
import type { NearestRoad } from '../nearest-road.js';
import { lengthOf, type Route } from './route.js';

/** A fix this far from its road is even odds for the road being wrong; the lattice sees only the rivals on the map. */
const MISFIT_METRES = 90;
/** Noise seldom takes a fix further from its road than this many standard deviations. */
const STRAY_NOISES = 3;
/** How far back a rival history is followed to find where it forked. */
const LONGEST_RIVALRY_STEPS = 50;

/**
 * The expected share of a route's length that is right. Where another history came close to winning,
 * the stretch on which the two differ is in doubt by that history's chance; so is one that fits its fixes badly.
 */
export function confidenceOf(route: Route, candidates: readonly Candidate[]): number {
  const { stationsMetres } = route;
  const chancesWrong = new Array<number>(candidates.length).fill(0);
  for (let at = 1; at < candidates.length; at++) {
    const { doubtMetres, distanceMetres, rivalChance } = candidates[at];
    const misfit = distanceMetres ** 2 / (distanceMetres ** 2 + MISFIT_METRES ** 2);
    const outrun = Math.min(1, doubtMetres / (stationsMetres[at] - stationsMetres[at - 1]) || 0);
    chancesWrong[at] = 1 - (1 - misfit) * (1 - outrun);

    let rival = candidates[at].rival;
    for (let back = at - 1; rival && back > Math.max(0, at - LONGEST_RIVALRY_STEPS); back--) {
      if (rival.edge === candidates[back].edge) break;
      chancesWrong[back] = Math.max(chancesWrong[back], rivalChance);
      rival = rival.previous;
    }
  }
  let wrongMetres = 0;
  for (let at = 1; at < candidates.length; at++) {
    wrongMetres += chancesWrong[at] * (stationsMetres[at] - stationsMetres[at - 1]);
  }
  return 1 - (lengthOf(route) > 0 ? wrongMetres / lengthOf(route) : chancesWrong[candidates.length - 1]);
}

/** The share of a line that is too far from every road for noise to explain it. */
export function offRoadConfidenceOf(
  lonLats: Float64Array,
  nearest: NearestRoad,
  noiseMetres: number,
): number {
  const chances = sample(0, lonLats.length / 2, (vertex) => {
    const noises = nearest.metresFrom(lonLats[2 * vertex], lonLats[2 * vertex + 1]) / noiseMetres;
    return Number.isNaN(noises) ? 1 : 1 - Math.exp(-((noises / STRAY_NOISES) ** 2));
  });
  return chances.reduce((sum, chance) => sum + chance) / chances.length;
}
