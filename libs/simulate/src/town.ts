import type { Road, Tags } from '@roadweave/core';
import { LocalProjection, norm } from '@roadweave/geom';
import { Random } from './random.js';

/** The shape of a generated town. */
export interface TownOptions {
  seed?: number;
  /** Blocks along each side. Default: 16. */
  blocks?: number;
  /** The side of a block. Default: 130. */
  blockMetres?: number;
  /** From 0, a straight grid, to 1, crooked streets with many gaps. Default: 0.5. */
  irregularity?: number;
  /** Whether roads have a class; without, only their one-ways are known. Default: true. */
  classified?: boolean;
  /** Whether motorways cross the town, with looping slip roads. Default: false. */
  motorways?: boolean;
}

/** Metres east and north. */
type Point = [number, number];

const CENTRE = { lon: 11, lat: 47 };
const AVENUE_EVERY = 5;
const SHARE = { dual: 0.5, slipRoad: 0.15, oneWay: 0.35, missing: 0.3, deadEnd: 0.3, roundabout: 0.15 };
const MOTORWAY = { firstRow: 4, every: 10, halfWidthMetres: 8, loopRadiusMetres: 45 };
const VERTEX_METRES = 25;

/**
 * Generates a town with what makes matching hard: close parallel roads, dual carriageways, one-ways,
 * roundabouts, dead ends and bends.
 */
export function generateTown(options: TownOptions = {}): Road[] {
  const {
    seed = 1,
    blocks = 16,
    blockMetres = 130,
    irregularity = 0.5,
    classified = true,
    motorways,
  } = options;
  const random = new Random(seed);
  const town = new Town(random, irregularity, classified);
  const place = (index: number): number =>
    (index - blocks / 2 + irregularity * random.between(-0.35, 0.35)) * blockMetres;
  const isAvenue = (index: number): boolean => index % AVENUE_EVERY === 2;
  const crossings = Array.from({ length: blocks + 1 }, (_, row) =>
    Array.from({ length: blocks + 1 }, (_, column) =>
      town.crossing(
        [place(column), place(row)],
        (isAvenue(row) || isAvenue(column)) && random.chance(SHARE.roundabout),
      ),
    ),
  );

  for (let index = 0; index <= blocks; index++) {
    const streets = { Street: crossings[index], Road: crossings.map((row) => row[index]) };
    for (const [suffix, along] of Object.entries(streets)) {
      const name = `${suffix} ${index + 1}`;
      if (isAvenue(index)) town.addAvenue(name, along);
      else town.addStreet(name, random.chance(0.5) ? along : along.toReversed());
    }
  }
  for (let row = MOTORWAY.firstRow; motorways && row < blocks; row += MOTORWAY.every) {
    const [south, north] = [row, row + 1].map((index) => crossings[index].map(([point]) => point));
    town.addCarriageway(south, north, isAvenue);
    town.addCarriageway(north.toReversed(), south.toReversed(), (index) => isAvenue(blocks - index));
  }
  return town.roads;
}

/** Where streets meet: one point, or the points of a roundabout. */
type Crossing = Point[];

class Town {
  readonly roads: Road[] = [];
  private readonly projection = new LocalProjection(CENTRE.lon, CENTRE.lat);

  constructor(
    private readonly random: Random,
    private readonly irregularity: number,
    private readonly classified: boolean,
  ) {}

  crossing([east, north]: Point, isRoundabout: boolean): Crossing {
    if (!isRoundabout) return [[east, north]];
    const radiusMetres = this.random.between(10, 18);
    const ring = Array.from({ length: 12 }, (_, at): Point => {
      const radians = (at * Math.PI) / 6;
      return [east + radiusMetres * Math.cos(radians), north + radiusMetres * Math.sin(radians)];
    });
    this.add([...ring, ring[0]], { highway: 'secondary', junction: 'roundabout' });
    return ring;
  }

  addAvenue(name: string, crossings: Crossing[]): void {
    const { random } = this;
    const tags = { name, highway: random.pick(['primary', 'secondary']) };
    const isDual = random.chance(SHARE.dual);
    for (let at = 1; at < crossings.length; at++) {
      const line = this.curve(crossings[at - 1], crossings[at]);
      if (isDual) {
        this.add(beside(line, 7), { ...tags, oneway: 'yes' });
        this.add(beside(line.toReversed(), 7), { ...tags, oneway: 'yes' });
      } else {
        this.add(line, tags);
      }
      if (random.chance(SHARE.slipRoad)) {
        this.add(beside(line, random.pick([-1, 1]) * random.between(16, 28)), { highway: 'service' });
      }
    }
  }

  addStreet(name: string, crossings: Crossing[]): void {
    const { random } = this;
    const highway = random.chance(0.2) ? 'tertiary' : 'residential';
    const tags = { name, highway, oneway: random.chance(SHARE.oneWay) ? 'yes' : 'no' };
    for (let at = 1; at < crossings.length; at++) {
      if (highway === 'residential' && random.chance(SHARE.missing * this.irregularity)) continue;
      const line = this.curve(crossings[at - 1], crossings[at]);
      this.add(line, tags);
      if (!random.chance(SHARE.deadEnd)) continue;
      const mouth = 1 + random.below(line.length - 2);
      this.add([line[mouth], beside(line, random.pick([-1, 1]) * random.between(20, 50))[mouth]], {
        highway: 'service',
      });
    }
  }

  /** One direction of a motorway that runs between two rows of crossings, and passes over the streets. */
  addCarriageway(right: Point[], left: Point[], hasInterchange: (index: number) => boolean): void {
    const forward = Math.sign(right[right.length - 1][0] - right[0][0]);
    const line = right.map(([east, north], at): Point => [
      (east + left[at][0]) / 2,
      (north + left[at][1]) / 2 - forward * MOTORWAY.halfWidthMetres,
    ]);
    const slipRoad = { highway: 'motorway_link', oneway: 'yes' };
    this.add(line, { highway: 'motorway', oneway: 'yes' });
    line.forEach(([east, north], at) => {
      if (at === 0 || !hasInterchange(at)) return;
      const radius = forward * MOTORWAY.loopRadiusMetres;
      const loop = Array.from({ length: 10 }, (_, step): Point => {
        const radians = (-step * Math.PI) / 6;
        return [east + radius * (Math.cos(radians) - 1), north + radius * (Math.sin(radians) - 1)];
      });
      this.add([left[at], ...loop, line[at]], slipRoad);
      this.add(this.curve([line[at - 1]], [right[at]]), slipRoad);
    });
  }

  /** A gently winding line between two crossings. */
  private curve(from: Crossing, to: Crossing): Point[] {
    const start = nearest(from, to[0]);
    const end = nearest(to, start);
    const [east, north] = [end[0] - start[0], end[1] - start[1]];
    const segments = Math.max(4, Math.round(norm(east, north) / VERTEX_METRES));
    const bulges = [0.08, 0.04, 0.02].map((share) => share * this.irregularity * this.random.normal());
    const inner = Array.from({ length: segments - 1 }, (_, at): Point => {
      const share = (at + 1) / segments;
      const aside = bulges.reduce(
        (sum, bulge, wave) => sum + bulge * Math.sin((wave + 1) * Math.PI * share),
        0,
      );
      return [start[0] + share * east + aside * north, start[1] + share * north - aside * east];
    });
    return [start, ...inner, end];
  }

  private add(line: Point[], tags: Tags): void {
    this.roads.push({
      id: String(this.roads.length + 1),
      tags: this.classified ? tags : { ...tags, highway: undefined },
      lonLats: this.projection.toDegrees(line.flat()),
    });
  }
}

function nearest(points: Point[], [east, north]: Point): Point {
  const metresTo = (point: Point): number => norm(point[0] - east, point[1] - north);
  return points.reduce((best, point) => (metresTo(point) < metresTo(best) ? point : best));
}

/** A line with the same ends whose inner vertices lie `metres` to the right. */
function beside(line: Point[], metres: number): Point[] {
  return line.map((point, at) => {
    if (at === 0 || at === line.length - 1) return point;
    const [east, north] = [line[at + 1][0] - line[at - 1][0], line[at + 1][1] - line[at - 1][1]];
    const scale = metres / norm(east, north);
    return [point[0] + scale * north, point[1] - scale * east];
  });
}
