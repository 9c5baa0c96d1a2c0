import { edgesAfter, type RoadGraph } from '@roadweave/roadgraph';
import type { Driver } from './driver.js';
import type { Journey } from './errands.js';
import type { Random } from './random.js';
import { usualMetresPerSecond } from './route-choice.js';

const ACCELERATION_METRES_PER_SECOND2 = 1.8;
/** The speed through a right-angle turn. */
const CORNERING_METRES_PER_SECOND = 5;
/** How fast a driver goes, relative to the roads' usual speeds. */
const PACE = { least: 0.65, most: 1.25 };
/** Traffic changes about this often along the way, and a jam leaves this share of the pace. */
const JAM = { metres: 700, leastShare: 0.1, mostShare: 0.6 };
const MOST_WAIT_SECONDS = 50;
/** A vehicle parks in a yard or car park that the map lacks. At a place that it calls at, it often does. */
const PARKING = {
  chanceAtCall: 0.4,
  leastSeconds: 30,
  mostSeconds: 900,
  leastMetres: 3,
  mostMetres: 80,
  pullingInSeconds: 15,
};

/** Where a vehicle is at one moment. */
export interface Position {
  /** The index of the piece, and metres along its edge. */
  piece: number;
  metres: number;
  metresPerSecond: number;
  /** While parked: how far east and north of that it is. */
  aside?: number[];
}

/** Drives a route, braking for turns, crawling in jams, waiting and parking, and tells the position every `tickSeconds`. */
export function driveAlong(
  graph: RoadGraph,
  { pieces, calls, driver }: Journey,
  tickSeconds: number,
  random: Random,
): Position[] {
  const pace = random.between(PACE.least, PACE.most);
  const positions: Position[] = [];
  let metresPerSecond = 0;
  let carriedMetres = 0;
  let flowShare = 1;
  pieces.forEach(({ edge, fromMetres, toMetres }, piece) => {
    const next = pieces.at(piece + 1);
    const parks =
      driver.parkingChance > 0 &&
      random.chance(calls.includes(piece) ? PARKING.chanceAtCall : driver.parkingChance);
    const waits = parks || (next !== undefined && waitsAfter(graph, edge, driver, random));
    if (driver.jamShare > 0 && random.chance((toMetres - fromMetres) / JAM.metres)) {
      flowShare = random.chance(driver.jamShare) ? random.between(JAM.leastShare, JAM.mostShare) : 1;
    }
    const cruising = flowShare * pace * usualMetresPerSecond(graph, edge);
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
      const standing = { piece, metres: toMetres, metresPerSecond };
      if (parks) for (const aside of park(tickSeconds, random)) positions.push({ ...standing, aside });
      const ticks = waits ? (random.uniform() * MOST_WAIT_SECONDS) / tickSeconds : 1;
      for (let tick = 0; tick < ticks; tick++) positions.push(standing);
    }
  });
  return positions;
}

function waitsAfter(graph: RoadGraph, edge: number, driver: Driver, random: Random): boolean {
  return edgesAfter(graph.arrays, edge).length > 3 && random.chance(driver.waitChance);
}

/** Pulls in, stands and pulls out, and tells at each tick how far off the road the vehicle is. */
function* park(tickSeconds: number, random: Random): Generator<number[]> {
  const staySeconds = random.logBetween(PARKING.leastSeconds, PARKING.mostSeconds);
  const asideMetres = random.logBetween(PARKING.leastMetres, PARKING.mostMetres);
  const radians = random.between(0, 2 * Math.PI);
  for (let seconds = 0; seconds < staySeconds; seconds += tickSeconds) {
    const metres =
      asideMetres * Math.min(1, Math.min(seconds, staySeconds - seconds) / PARKING.pullingInSeconds);
    yield [metres * Math.cos(radians), metres * Math.sin(radians)];
  }
}
