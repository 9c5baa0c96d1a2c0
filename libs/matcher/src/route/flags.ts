import type { PartFlag } from '@roadweave/core';
import { EdgeFlag, reverseOf, type RoadGraph } from '@roadweave/roadgraph';
import type { Candidate } from '../lattice/candidate.js';
import type { Route } from './route.js';

/** A silence is a gap if it lasts this long and this many periods, and the route over it is this long. */
const GAP = { seconds: 20, periods: 5, metres: 100 };

/** What a reader of a route should know about it. */
export function flagsOf(
  graph: RoadGraph,
  { pieces, stationsMetres }: Route,
  candidates: readonly Candidate[],
  periodSeconds: number,
): PartFlag[] {
  const flags: PartFlag[] = [];
  const edgeFlags = pieces.reduce((all, { edge }) => all | graph.arrays.edgeFlags[edge], 0);
  if (edgeFlags & EdgeFlag.WRONG_WAY) flags.push('wrong-way');
  if (edgeFlags & EdgeFlag.OFF_LIMITS) flags.push('off-limits');
  if (edgeFlags & EdgeFlag.MENDED) flags.push('mended');
  if (pieces.some(({ edge }, at) => at > 0 && edge === reverseOf(pieces[at - 1].edge))) flags.push('u-turn');

  let state = pieces[0].edge;
  for (let at = 1; at < pieces.length && state >= 0; at++) {
    // Turning round in the middle of a link passes no junction.
    state = pieces[at].fromMetres > 0 ? pieces[at].edge : graph.stateAfter(state, pieces[at].edge);
  }
  if (state < 0) flags.push('forbidden-turn');

  const leastSeconds = Math.max(GAP.seconds, GAP.periods * periodSeconds);
  const followsGap = ({ observation }: Candidate, at: number): boolean => {
    if (at === 0 || stationsMetres[at] - stationsMetres[at - 1] < GAP.metres) return false;
    const before = candidates[at - 1].observation;
    return (
      observation.seconds - before.seconds - (observation.point - before.point - 1) * periodSeconds >
      leastSeconds
    );
  };
  if (candidates.some(followsGap)) flags.push('gap');
  return flags;
}
