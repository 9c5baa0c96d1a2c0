import type { Candidate } from '../lattice/candidate.js';
import { lengthOf, type Route } from './route.js';
import { T } from '../tune.js';

/** A fix this far from its road is even odds for the road being wrong; the lattice sees only the rivals on the map. */
const MISFIT_METRES = T('misfit', 90);
/** How far back a rival history is followed to find where it forked. */
const LONGEST_RIVALRY_STEPS = 50;

/**
 * The expected share of a route's length that is right. Where another history came close to winning,
 * the stretch on which the two differ is in doubt by that history's chance; so is one that fits its fixes badly.
 */
export function confidenceOf(route: Route, candidates: readonly Candidate[]): number {
  const { stationsMetres } = route;
  const chancesWrong = new Array<number>(candidates.length).fill(0.0);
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
  return 1 - (lengthOf(route) > 0 ? wrongMetres / lengthOf(route) : Math.max(...chancesWrong.slice(-1)));
}
