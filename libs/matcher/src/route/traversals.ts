import type { RoutePart, Traversal } from '@roadweave/core';
import { isBackward, type RoadGraph } from '@roadweave/roadgraph';
import type { Drive } from '../fixes/drive.js';
import type { Route } from './route.js';
import { Timetable } from './timetable.js';

const KMH_PER_METRE_PER_SECOND = 3.6;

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
      speedKmh:
        seconds > 0 && timetable.isTrue(pieceStartsMetres[first], pieceStartsMetres[end])
          ? (KMH_PER_METRE_PER_SECOND * metres) / seconds
          : NaN,
    });
    [first, entry] = [end, exit];
  }
  return traversals;
}

/** A mend, or another piece of a multi-line, is a road of its own with the same id. */
function isSameRoad(graph: RoadGraph, road: number, other: number): boolean {
  return road === other || graph.roadId(road) === graph.roadId(other);
}
