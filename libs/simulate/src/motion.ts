import { edgesAfter, type Piece, type RoadGraph } from '@roadweave/roadgraph';
import type { Random } from './random.js';
import { usualMetresPerSecond } from './route-choice.js';

const ACCELERATION_METRES_PER_SECOND2 = 1.8;
/** The speed through a right-angle turn. */
const CORNERING_METRES_PER_SECOND = 5;
const WAIT = { chance: 0.12, mostSeconds: 50 };
/** How fast a driver goes, relative to the roads' usual speeds. */
const PACE = { least: 0.65, most: 1.25 };

/** Where a vehicle is at one moment. */
export interface Position {
  /** The index of the piece, and metres along its edge. */
  piece: number;
  metres: number;
  metresPerSecond: number;
}

/** Drives a route, braking for turns and waiting at some junctions, and tells the position every `tickSeconds`. */
export function driveAlong(
  graph: RoadGraph,
  pieces: readonly Piece[],
  tickSeconds: number,
  random: Random,
): Position[] {
  const pace = random.between(PACE.least, PACE.most);
  const positions: Position[] = [];
  let metresPerSecond = 0;
  let carriedMetres = 0;
  pieces.forEach(({ edge, fromMetres, toMetres }, piece) => {
    const next = pieces.at(piece + 1);
    const waits =
      next !== undefined && edgesAfter(graph.arrays, edge).length > 3 && random.chance(WAIT.chance);
    const cruising = pace * usualMetresPerSecond(graph, edge);
    const leaving =
      waits || !next ? 1 : CORNERING_METRES_PER_SECOND / graph.rightAnglesBetween(edge, next.edge);

    let metres = fromMetres + carriedMetres;
    for (; metres < toMetres; metres += metresPerSecond * tickSeconds) {
      const braking = Math.sqrt(leaving ** 2 + 2 * ACCELERATION_METRES_PER_SECOND2 * (toMetres - metres));
      metresPerSecond = Math.min(
        cruising,
        braking,
        metresPerSecond + ACCELERATION_METRES_PER_SECOND2 * tickSeconds,
      );
      positions.push({ piece, metres, metresPerSecond });
    }
    carriedMetres = waits ? 0 : metres - toMetres;
    if (waits || !next) {
      metresPerSecond = 0;
      const ticks = waits ? (random.uniform() * WAIT.mostSeconds) / tickSeconds : 1;
      for (let tick = 0; tick < ticks; tick++) positions.push({ piece, metres: toMetres, metresPerSecond });
    }
  });
  return positions;
}
