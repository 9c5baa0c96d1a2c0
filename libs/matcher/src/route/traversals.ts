import type { RoutePart, Traversal } from '@roadweave/core';
import { firstAtLeast, isBackward, type RoadGraph } from '@roadweave/roadgraph';
import { type Drive, timeOf } from '../fixes/drive.js';
import type { Route } from './route.js';

const KMH_PER_METRE_PER_SECOND = 3.6;

/** When a vehicle passed a place: by the repaired clock, and by the fixes' own in Unix seconds. */
interface Moment {
  seconds: number;
  time: number;
}

/**
 * Lists the roads of a route with the times at which they were entered and left.
 *
 * @param points - The points that tell the time, ascending.
 * @param placesMetres - How far along the route each of them lies.
 */
export function listTraversals(
  graph: RoadGraph,
  drive: Drive,
  { part, trip }: RoutePart,
  { pieces, pieceStartsMetres }: Route,
  points: readonly number[],
  placesMetres: readonly number[],
): Traversal[] {
  const timetable = new Timetable(drive, points, placesMetres);
  const traversals: Traversal[] = [];
  let entry = timetable.atPoint(0);
  for (let first = 0, end = 1; end <= pieces.length; end++) {
    const { edge } = pieces[first];
    const road = graph.roadOf(edge);
    const goesOn =
      end < pieces.length &&
      isSameRoad(graph, graph.roadOf(pieces[end].edge), road) &&
      isBackward(pieces[end].edge) === isBackward(edge);
    if (goesOn) continue;

    const exit =
      end < pieces.length ? timetable.atPlace(pieceStartsMetres[end]) : timetable.atPoint(points.length - 1);
    const metres = pieceStartsMetres[end] - pieceStartsMetres[first];
    const seconds = exit.seconds - entry.seconds;
    traversals.push({
      part,
      trip,
      road: graph.roadId(road),
      name: graph.roadName(road),
      roadClass: graph.roadClass(road),
      direction: isBackward(edge) ? 'backward' : 'forward',
      metres,
      entryTime: entry.time,
      exitTime: exit.time,
      speedKmh: seconds > 0 ? (KMH_PER_METRE_PER_SECOND * metres) / seconds : NaN,
    });
    [first, entry] = [end, exit];
  }
  return traversals;
}

/** A mend, or another piece of a multi-line, is a road of its own with the same id. */
function isSameRoad(graph: RoadGraph, road: number, other: number): boolean {
  return road === other || graph.roadId(road) === graph.roadId(other);
}

/** Tells the time at any place on a route, from the fixes on either side. */
class Timetable {
  private readonly risingMetres: number[];
  /** What to add to the repaired clock to get the fixes' own. It changes only where theirs jumps. */
  private readonly clockOffsets: number[];

  constructor(
    private readonly drive: Drive,
    private readonly points: readonly number[],
    placesMetres: readonly number[],
  ) {
    // Noise moves a fix back as often as forth, so progress lies midway between its two envelopes.
    const ahead = [...placesMetres];
    const behind = [...placesMetres];
    for (let at = 1; at < ahead.length; at++) ahead[at] = Math.max(ahead[at], ahead[at - 1]);
    for (let at = behind.length - 2; at >= 0; at--) behind[at] = Math.min(behind[at], behind[at + 1]);
    this.risingMetres = ahead.map((metres, at) => (metres + behind[at]) / 2);

    let [stamp, offset] = [NaN, NaN];
    this.clockOffsets = points.map((point) => {
      const time = timeOf(drive, point);
      if (time !== stamp && !Number.isNaN(time)) [stamp, offset] = [time, time - drive.seconds[point]];
      return offset;
    });
  }

  atPoint(at: number): Moment {
    const seconds = this.drive.seconds[this.points[at]];
    return {
      seconds,
      time: Number.isNaN(seconds) ? timeOf(this.drive, this.points[at]) : this.clockOffsets[at] + seconds,
    };
  }

  atPlace(metres: number): Moment {
    const { risingMetres } = this;
    const after = Math.min(risingMetres.length - 1, Math.max(1, firstAtLeast(risingMetres, metres)));
    const share = (metres - risingMetres[after - 1]) / (risingMetres[after] - risingMetres[after - 1]);
    const before = this.atPoint(after - 1);
    const elapsed =
      (this.drive.seconds[this.points[after]] - before.seconds) * Math.min(1, Math.max(0, share || 0));
    return { seconds: before.seconds + elapsed, time: before.time + (elapsed || 0) };
  }
}
