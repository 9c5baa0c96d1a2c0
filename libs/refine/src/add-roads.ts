import { average } from '@roadweave/averaging';
import { type AddedRoad, InputError } from '@roadweave/core';
import {
  boundsOf,
  douglasPeucker,
  median,
  planarLength,
  type PlanarLine,
  resample,
  reversedLine,
} from '@roadweave/geom';
import { type LineEdits, positionsOf, snapped } from './line-edits.js';
import { type OffRoadGroup, runsSameWay } from './off-road-groups.js';
import { makeJoin, type NearbyRoad, Surroundings } from './surroundings.js';

/** Gives the roads, as repaired so far, within a square round a place. */
export type RoadsNear = (lon: number, lat: number, radiusMetres: number) => NearbyRoad[];

const LEAST_TRACES = 3;
/** Passes that scatter more than this cross a yard, or suffer from poor reception; they show no road. */
const MOST_SPREAD_METRES = 12;
/** A line this near to a road is that road. */
const SAME_ROAD_METRES = 12;
/** A new road must get this far from all others somewhere, and be this long. */
const DISTINCT = { awayMetres: 28, lengthMetres: 25 };
/** An end that is further than this from every road is a dead end. */
const JOINING_METRES = 35;
const STEP_METRES = 4;
const SIMPLIFYING_METRES = 2;
/** A road is one-way if at least this many passes went one way, and at most this share the other. */
const ONE_WAY = { passes: 5, otherShare: 0.05 };

/** Averages each group of passes off the roads, and joins what is new in its line to the network. */
export function addRoads(
  groups: readonly OffRoadGroup[],
  roadsNear: RoadsNear,
  edits: LineEdits,
  newId: () => string,
): AddedRoad[] {
  const added: AddedRoad[] = [];
  for (const group of groups) {
    const averaged = group.traces >= LEAST_TRACES && averageOf(group);
    if (!averaged) continue;
    const { frame } = group;
    const { line, ...support } = averaged;
    const { minX, minY, width, height, extent } = boundsOf([line]);
    const mapped = roadsNear(
      frame.lon(minX + width / 2),
      frame.lat(minY + height / 2),
      extent / 2 + 2 * JOINING_METRES,
    );
    const earlier = added
      .filter(({ lonLats }) => comesNear(frame.toMetres(lonLats), line))
      .map(({ road, lonLats }) => ({ id: road, lonLats }));
    const around = new Surroundings([...mapped, ...earlier], frame);

    for (const piece of piecesAwayFromRoads(line, around)) {
      const [start, end] = [0, piece.length - 2].map((at) =>
        around.joinFor(piece[at], piece[at + 1], JOINING_METRES),
      );
      const joins = [start, end].filter((join) => join !== undefined);
      if (joins.length === 0) continue;
      for (const join of joins) makeJoin(join, edits);
      const joined = frame.toMetres(
        [start?.position ?? [], ...positionsOf(frame.toDegrees(piece)), end?.position ?? []].flat(),
      );
      const lonLats = Float64Array.from(
        positionsOf(frame.toDegrees(douglasPeucker(joined, SIMPLIFYING_METRES))).flatMap(snapped),
      );
      // Whoever drives into a dead end must come out again.
      const oneway = support.oneway && joins.length === 2;
      added.push({
        change: 'added',
        road: newId(),
        name: '',
        lonLats,
        ...support,
        oneway,
        shiftMetres: 0,
        joins: joins.map(({ road }) => road),
      });
    }
  }
  return added;
}

/** A group's line, drawn the way most passes went; `undefined` if they do not agree on one. */
function averageOf({
  passes,
  traces,
  counts,
}: OffRoadGroup): ({ line: PlanarLine } & Pick<AddedRoad, 'traces' | 'spreadMetres' | 'oneway'>) | undefined {
  try {
    const { line, spreads = [], rejected } = average(passes);
    const spreadMetres = median(spreads);
    if (passes.length - rejected.length < LEAST_TRACES || !(spreadMetres <= MOST_SPREAD_METRES))
      return undefined;
    const [most, fewest] = [Math.max(counts.along, counts.against), Math.min(counts.along, counts.against)];
    return {
      line: runsSameWay(line, passes[0]) === counts.along >= counts.against ? line : reversedLine(line),
      traces: traces - rejected.length,
      spreadMetres,
      oneway: most >= ONE_WAY.passes && fewest <= ONE_WAY.otherShare * (most + fewest),
    };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function comesNear(a: PlanarLine, b: PlanarLine): boolean {
  const [one, other, both] = [[a], [b], [a, b]].map(boundsOf);
  return both.extent <= one.extent + other.extent + 2 * JOINING_METRES;
}

/** The stretches of a line that no road covers yet. */
function piecesAwayFromRoads(line: PlanarLine, around: Surroundings): PlanarLine[] {
  const points = resample(line, Math.ceil(planarLength(line) / STEP_METRES) + 1);
  const pieces: PlanarLine[] = [];
  let [first, furthestMetres] = [0, 0];
  for (let at = 0; at <= points.length; at += 2) {
    const metres = at < points.length ? around.metresToRoad(points[at], points[at + 1]) : 0;
    furthestMetres = Math.max(furthestMetres, metres);
    if (metres > SAME_ROAD_METRES) continue;
    const piece = points.slice(first, at);
    if (furthestMetres >= DISTINCT.awayMetres && planarLength(piece) >= DISTINCT.lengthMetres)
      pieces.push(piece);
    [first, furthestMetres] = [at + 2, 0];
  }
  return pieces;
}
