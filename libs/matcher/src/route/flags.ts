import type { PartFlag } from '@roadweave/core';
import { EdgeFlag, type Piece, reverseOf, type RoadGraph } from '@roadweave/roadgraph';
import type { Drive, Span } from '../fixes/drive.js';
import { metresBetween } from '../fixes/unrolled-path.js';
import { findHurriedSteps } from './lost-time.js';
import type { Route } from './route.js';
import type { RoadStretch } from './stretches.js';

/** A silence is a gap if it lasts this long and this many periods, and the vehicle moves this far. */
const GAP = { seconds: 20, periods: 5, metres: 100 };

/** What a reader should know about the route of a stretch. */
export function flagsOf(
  graph: RoadGraph,
  { pieces, stationsMetres }: Route,
  drive: Drive,
  stretch: RoadStretch,
): PartFlag[] {
  const flags = breachesOf(graph, pieces);
  const hurried = findHurriedSteps(stationsMetres, (at) => stretch.candidates[at].observation.seconds);
  if (hurried.length > 0 || hasGap(drive, stretch)) flags.push('gap');
  return flags;
}

/** The flags that need no clock. */
export function breachesOf(graph: RoadGraph, pieces: readonly Piece[]): PartFlag[] {
  const flags: PartFlag[] = [];
  const edgeFlags = pieces.reduce((all, { edge }) => all | graph.arrays.edgeFlags[edge], 0);
  if (edgeFlags & EdgeFlag.WRONG_WAY) flags.push('wrong-way');
  if (edgeFlags & EdgeFlag.OFF_LIMITS) flags.push('off-limits');
  if (edgeFlags & EdgeFlag.MENDED) flags.push('mended');
  if (pieces.some(({ edge }, at) => at > 0 && edge === reverseOf(pieces[at - 1].edge))) flags.push('u-turn');
  if (takesForbiddenTurn(graph, pieces)) flags.push('forbidden-turn');
  return flags;
}

function takesForbiddenTurn(graph: RoadGraph, pieces: readonly Piece[]): boolean {
  let state = pieces[0].edge;
  for (let at = 1; at < pieces.length && state >= 0; at++) {
    // Turning round in the middle of a link passes no junction.
    state = pieces[at].fromMetres > 0 ? pieces[at].edge : graph.stateAfter(state, pieces[at].edge);
  }
  return state < 0;
}

export function hasGap(drive: Drive, { first, last }: Span): boolean {
  const { seconds, periodSeconds } = drive;
  const leastSeconds = Math.max(GAP.seconds, GAP.periods * periodSeconds);
  for (let point = first; point < last; point++) {
    if (
      seconds[point + 1] - seconds[point] > leastSeconds &&
      metresBetween(drive, point, point + 1) > GAP.metres
    ) {
      return true;
    }
  }
  return false;
}
