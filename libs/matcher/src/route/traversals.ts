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
      graph.roadOf(pieces[end].edge) === road &&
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

/** Tells the time at any place on a route, from the fixes on either side. */
class Timetable {
  private readonly risingMetres: number[];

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
  }

  atPoint(at: number): Moment {
    const { drive } = this;
    const point = this.points[at];
    // A fix that repeats the last stamp, or has none, came that much after the fix that first had it.
    let stamped = point;
    while (
      stamped > 0 &&
      point - stamped < 600 &&
      !(Math.abs(timeOf(drive, stamped) - timeOf(drive, stamped - 1)) > 0)
    )
      stamped--;
    const time = timeOf(drive, stamped) + drive.seconds[point] - drive.seconds[stamped];
    return { seconds: drive.seconds[point], time: Number.isNaN(time) ? timeOf(drive, point) : time };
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
