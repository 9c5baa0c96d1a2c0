import type { MovedRoad } from '@roadweave/core';
import { LocalProjection, median, norm, significantVertices } from '@roadweave/geom';
import { EdgeFlag, edgesAfter, isBackward, linkOf, type RoadGraph } from '@roadweave/roadgraph';
import { type Knot, measureLinks, type MeasuredLink, standardErrorAt } from './displacement.js';
import { spanCountOf, spanMetresOf } from './knots.js';
import type { LineEdits, Position } from './line-edits.js';
import { findMisplaced } from './misplaced-links.js';
import type { Offsets } from './offset-votes.js';

type Shift = Pick<Knot, 'eastMetres' | 'northMetres'>;

/** What supports the move of a road, which is named by its number. */
export interface Move extends Pick<
  MovedRoad,
  'traces' | 'spreadMetres' | 'shiftMetres' | 'shiftAt' | 'follows'
> {
  road: number;
  /** The misplaced links whose passes show it. */
  links: number[];
}

const STILL: Shift = { eastMetres: 0, northMetres: 0 };
/** A smaller move of a junction may be chance, and is not worth touching its other roads for. */
const LEAST_JUNCTION = { metres: 4.5, standardErrors: 1.5 };
/** A road that only follows its junction is back on its old line after this distance, or after twice its shift. */
const FOLLOWING_METRES = 50;
/** Such a road shrinks by no more than this share of a link, so that it never folds back on itself. */
const MOST_CLOSED_SHARE = 0.8;
/** A new vertex is added only if leaving it out would put the line off by this much. */
const NEW_VERTEX_METRES = 2;

const lengthOf = ({ eastMetres, northMetres }: Shift): number => norm(eastMetres, northMetres);

/** A junction that moves, with an edge that leads to it and the move that takes it along. */
interface MovedJunction {
  shift: Shift;
  edge: number;
  leader: Move;
}

/** Moves the misplaced roads onto their traces, and the ends of the roads that join them. */
export function moveRoads(graph: RoadGraph, offsets: Offsets, edits: LineEdits): Move[] {
  const { edgeHead, edgeFlags } = graph.arrays;
  const misplaced = findMisplaced(graph, offsets, measureLinks(graph, offsets));
  const moves = supportByRoad(graph, offsets, misplaced);
  const settled = new Set<number>();
  const shift = (link: number, shifts: readonly Shift[], move: Move): void => {
    settled.add(link);
    const knotPlaces = shiftLink(graph, link, shifts, edits);
    shifts.map(lengthOf).forEach((metres, knot) => {
      if (metres > move.shiftMetres) [move.shiftMetres, move.shiftAt] = [metres, knotPlaces[knot]];
    });
    if (!(edgeFlags[2 * link] & EdgeFlag.MENDED)) moves.set(move.road, move);
  };

  const still = stillJunctions(graph, misplaced);
  const junctions = new Map<number, MovedJunction>();
  for (const { link, knots } of misplaced) {
    const leader = moves.get(graph.roadOf(2 * link)) as Move;
    shift(
      link,
      knots.map((knot) => (still.has(knot) ? STILL : knot)),
      leader,
    );
    for (const edge of [2 * link, 2 * link + 1]) {
      const head = knots[isBackward(edge) ? 0 : knots.length - 1];
      if (!still.has(head)) junctions.set(edgeHead[edge], { shift: head, edge, leader });
    }
  }

  const pinned = new Set(misplaced.flatMap(({ link }) => [edgeHead[2 * link], edgeHead[2 * link + 1]]));
  const shiftAtHead = (edge: number): Shift => junctions.get(edgeHead[edge])?.shift ?? STILL;
  // A map's iterator also visits what is added meanwhile.
  for (const { edge, leader, shift: tail } of junctions.values()) {
    for (const next of edgesAfter(graph.arrays, edge)) {
      const pushed =
        !settled.has(linkOf(next)) && !junctions.has(edgeHead[next]) && pushOf(graph, next, tail);
      if (pushed && !pinned.has(edgeHead[next])) {
        junctions.set(edgeHead[next], { shift: pushed, edge: next, leader });
      }
    }
  }
  for (const { edge, leader } of junctions.values()) {
    for (const link of edgesAfter(graph.arrays, edge).map(linkOf)) {
      if (settled.has(link)) continue;
      const road = graph.roadOf(2 * link);
      const move = moves.get(road) ?? { ...leader, road, shiftMetres: 0, follows: graph.roadId(leader.road) };
      shift(link, following(graph, link, shiftAtHead(2 * link + 1), shiftAtHead(2 * link)), move);
    }
  }
  return [...moves.values()];
}

function supportByRoad(
  graph: RoadGraph,
  offsets: Offsets,
  misplaced: readonly MeasuredLink[],
): Map<number, Move> {
  const linksOfRoad = new Map<number, MeasuredLink[]>();
  for (const one of misplaced) {
    const road = graph.roadOf(2 * one.link);
    linksOfRoad.set(road, [...(linksOfRoad.get(road) ?? []), one]);
  }
  const moves = new Map<number, Move>();
  for (const [road, measured] of linksOfRoad) {
    const spreads = measured.flatMap(({ measurements }) =>
      measurements.flatMap((one) => one?.spreadMetres ?? []),
    );
    moves.set(road, {
      road,
      links: measured.map(({ link }) => link),
      traces: offsets.tracesOn(road),
      spreadMetres: median(spreads),
      shiftMetres: 0,
      shiftAt: [NaN, NaN],
    });
  }
  return moves;
}

/** The knots at junctions that need not move: the repair ends there, and has almost faded out. */
function stillJunctions(graph: RoadGraph, misplaced: readonly MeasuredLink[]): Set<Knot> {
  const [ends, still] = [new Set<Knot>(), new Set<Knot>()];
  for (const measured of misplaced) {
    for (const at of [0, measured.knots.length - 1]) {
      const end = measured.knots[at];
      const { metres, standardErrors } = LEAST_JUNCTION;
      const leastMetres = Math.max(metres, standardErrors * standardErrorAt(graph, measured, at));
      if (ends.has(end)) still.delete(end);
      else if (lengthOf(end) < leastMetres) still.add(end);
      ends.add(end);
    }
  }
  return still;
}

/** How far the end of an edge must give way, if its start would otherwise move up to it or past it. */
function pushOf(graph: RoadGraph, edge: number, start: Shift): Shift | undefined {
  const [from, to] = [new Float64Array(2), new Float64Array(2)];
  graph.locate(edge, 0, from);
  graph.locate(edge, graph.edgeMetres(edge), to);
  const [eastMetres, northMetres] = new LocalProjection(from[0], from[1]).toMetres(to);
  const closedShare =
    (start.eastMetres * eastMetres + start.northMetres * northMetres) / norm(eastMetres, northMetres) ** 2;
  return closedShare > MOST_CLOSED_SHARE
    ? blend({ eastMetres, northMetres }, closedShare - MOST_CLOSED_SHARE, STILL, 0)
    : undefined;
}

/** The shifts of a link's knots that fade out from those of its two nodes. */
function following(graph: RoadGraph, link: number, tail: Shift, head: Shift): Shift[] {
  const spans = spanCountOf(graph, link);
  const fadingMetres = Math.max(FOLLOWING_METRES, 2 * lengthOf(tail), 2 * lengthOf(head));
  const fadingSpans = Math.min(spans, fadingMetres / spanMetresOf(graph, link));
  return Array.from({ length: spans + 1 }, (_, at) =>
    blend(tail, Math.max(0, 1 - at / fadingSpans), head, Math.max(0, 1 - (spans - at) / fadingSpans)),
  );
}

function blend(a: Shift, aShare: number, b: Shift, bShare: number): Shift {
  return {
    eastMetres: aShare * a.eastMetres + bShare * b.eastMetres,
    northMetres: aShare * a.northMetres + bShare * b.northMetres,
  };
}

/**
 * Shifts a link's vertices as its knots say, and adds vertices where that bends a segment.
 *
 * @returns Where the knots then lie.
 */
function shiftLink(graph: RoadGraph, link: number, shifts: readonly Shift[], edits: LineEdits): Position[] {
  const { firstVertexOfLink, vertexAlongMetres } = graph.arrays;
  const spanMetres = spanMetresOf(graph, link);
  const positionOf = (vertex: number): Position => [graph.vertexLon(vertex), graph.vertexLat(vertex)];
  const lonLat = new Float64Array(2);
  const shifted = (metres: number): Position => {
    const span = Math.min(shifts.length - 2, Math.floor(metres / spanMetres));
    const share = metres / spanMetres - span;
    const { eastMetres, northMetres } = blend(shifts[span], 1 - share, shifts[span + 1], share);
    graph.locate(2 * link, metres, lonLat);
    const frame = new LocalProjection(lonLat[0], lonLat[1]);
    return [frame.lon(eastMetres), frame.lat(northMetres)];
  };

  const [first, end] = [firstVertexOfLink[link], firstVertexOfLink[link + 1]];
  for (let vertex = first; vertex < end; vertex++) {
    edits.move(positionOf(vertex), shifted(vertexAlongMetres[vertex]));
  }
  for (let start = first; start + 1 < end; start++) {
    const [fromMetres, toMetres] = [vertexAlongMetres[start], vertexAlongMetres[start + 1]];
    const knotsMetres = shifts
      .map((_, at) => at * spanMetres)
      .filter((metres) => metres > fromMetres && metres < toMetres);
    const places = [fromMetres, ...knotsMetres, toMetres].map(shifted);
    const bends = significantVertices(
      new LocalProjection(...places[0]).toMetres(places.flat()),
      NEW_VERTEX_METRES,
    ).slice(1, -1);
    for (const bend of bends) edits.insert(positionOf(start), positionOf(start + 1), places[bend]);
  }
  return shifts.map((_, knot) => shifted(knot * spanMetres));
}
