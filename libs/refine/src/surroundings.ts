import { distanceToLine, type LocalProjection, nearestShare, norm, type PlanarLine } from '@roadweave/geom';
import { type LineEdits, type Position, positionsOf, snapped } from './line-edits.js';

/** A stretch of a road, in degrees. */
export interface NearbyRoad {
  id: string;
  lonLats: Float64Array;
  /** How many traces drove it. */
  traces: number;
}

/** A place on a road at which another can join it. */
export interface Join {
  road: string;
  position: Position;
  metres: number;
  /** The segment that needs a new vertex there, if there is none yet. */
  segment?: [Position, Position];
}

/** A join goes this much further to reach a junction or a road's end, and this much to reach any vertex. */
const PREFERRED = { junctionMetres: 8, vertexMetres: 1 };

/** The roads around a place, in a plane. */
export class Surroundings {
  private readonly lines: PlanarLine[];

  constructor(
    private readonly roads: readonly NearbyRoad[],
    private readonly frame: LocalProjection,
  ) {
    this.lines = roads.map(({ lonLats }) => frame.toMetres(lonLats));
  }

  metresToRoad(east: number, north: number): number {
    return this.lines.reduce((least, line) => Math.min(least, distanceToLine(line, east, north)), Infinity);
  }

  /** The lines of the roads that at least so many traces drove. */
  busyLines(leastTraces: number): PlanarLine[] {
    return this.lines.filter((_, at) => this.roads[at].traces >= leastTraces);
  }

  /** The best place within reach to join the roads at. */
  joinFor(east: number, north: number, reachMetres: number): Join | undefined {
    let best: Join | undefined;
    let leastCost = Infinity;
    const offer = (join: Join, bonusMetres: number): void => {
      if (join.metres <= reachMetres && join.metres - bonusMetres < leastCost) {
        [best, leastCost] = [join, join.metres - bonusMetres];
      }
    };
    this.lines.forEach((line, at) => {
      const road = this.roads[at].id;
      const positions = positionsOf(this.roads[at].lonLats);
      positions.forEach((position, vertex) => {
        const [x, y] = [line[2 * vertex] - east, line[2 * vertex + 1] - north];
        const isEnd = vertex === 0 || vertex === positions.length - 1;
        offer(
          { road, position, metres: norm(x, y) },
          isEnd ? PREFERRED.junctionMetres : PREFERRED.vertexMetres,
        );
        if (vertex === positions.length - 1) return;
        const next = positions[vertex + 1];
        const [stepX, stepY] = [
          line[2 * vertex + 2] - line[2 * vertex],
          line[2 * vertex + 3] - line[2 * vertex + 1],
        ];
        const share = nearestShare(x, y, stepX, stepY);
        const between = snapped(this.frame.toDegrees([east + x + share * stepX, north + y + share * stepY]));
        offer(
          {
            road,
            position: between,
            metres: norm(x + share * stepX, y + share * stepY),
            segment: [position, next],
          },
          0,
        );
      });
    });
    return best;
  }
}

/** Gives the joined road a vertex at the join, if it lacks one. */
export function makeJoin({ position, segment }: Join, edits: LineEdits): void {
  if (segment) edits.insert(...segment, position);
}
