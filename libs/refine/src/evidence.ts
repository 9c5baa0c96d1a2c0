import type { SnappedFixes, Trace, TraceMatch } from '@roadweave/core';
import { LocalProjection, norm, RADIANS_PER_DEGREE } from '@roadweave/geom';
import { inDrivingOrder } from '@roadweave/matcher';
import { EdgeFlag, isBackward, linkOf, type RoadGraph } from '@roadweave/roadgraph';
import { spanMetresOf } from './knots.js';
import { findStrays } from './strays.js';

/** What one trace says about the map. Threads can pass it to each other. */
export interface Evidence {
  /**
   * One vote for each knot of each edge that the trace passed, however often and however slowly.
   * The offset is `NaN` where the trace was matched to the edge but seems to have been on another road.
   */
  votes: { edges: Int32Array; knots: Int32Array; offsetsMetres: Float32Array };
  /** The lines, in degrees, that it drove off the roads. */
  offRoad: Float64Array[];
}

/** A slower fix may be parked beside the road, and says nothing about its line. */
const LEAST_METRES_PER_SECOND = 0.7;
const LEAST_STEP_METRES = 5;
/** The furthest back or ahead that a step is sought which shows the vehicle's direction. */
const MOST_STEP_FIXES = 8;
/** A vehicle that crosses the road at a greater angle is cutting a corner. */
const LEAST_ALIGNMENT = Math.cos(30 * RADIANS_PER_DEGREE);
const KNOTS_PER_EDGE = 2 ** 20;

/** Cuts a matched trace into what it says about each road. The match must have its `fixes`. */
export function evidenceOf(graph: RoadGraph, trace: Trace, match: TraceMatch): Evidence {
  const { edges, edgeMetres, lons, lats } = match.fixes as SnappedFixes;
  // A trace from another region is off no road of this map.
  const order = match.parts[0].kind === 'unmatched' ? new Uint32Array() : inDrivingOrder(trace);
  const { lines, strayed } = findStrays(trace, match, order);
  const sums = new Map<number, { metres: number; count: number }>();
  order.forEach((fix, point) => {
    const edge = edges[fix];
    if (edge < 0 || graph.arrays.edgeFlags[edge] & EdgeFlag.MENDED) return;
    const radians = graph.bearingAt(edge, edgeMetres[fix]) * RADIANS_PER_DEGREE;
    const [forwardEast, forwardNorth] = [Math.sin(radians), Math.cos(radians)];
    const frame = new LocalProjection(trace.lons[fix], trace.lats[fix]);
    const [before, after] = [-1, 1].map((side) =>
      alignmentOf(trace, order, point, side, frame, forwardEast, forwardNorth),
    );
    if (!(Math.min(before, after) > 0 && Math.max(before, after) > LEAST_ALIGNMENT)) return;

    const rightMetres =
      frame.northMetres(lats[fix]) * forwardEast - frame.eastMetres(lons[fix]) * forwardNorth;
    const knot = Math.round(graph.alongLink(edge, edgeMetres[fix]) / spanMetresOf(graph, linkOf(edge)));
    const key = edge * KNOTS_PER_EDGE + knot;
    const sum = sums.get(key) ?? { metres: 0, count: 0 };
    sum.metres += strayed[point] ? NaN : isBackward(edge) ? -rightMetres : rightMetres;
    sum.count++;
    sums.set(key, sum);
  });

  const votes = {
    edges: new Int32Array(sums.size),
    knots: new Int32Array(sums.size),
    offsetsMetres: new Float32Array(sums.size),
  };
  let vote = 0;
  for (const [key, { metres, count }] of sums) {
    votes.edges[vote] = Math.floor(key / KNOTS_PER_EDGE);
    votes.knots[vote] = key % KNOTS_PER_EDGE;
    votes.offsetsMetres[vote++] = metres / count;
  }
  return { votes, offRoad: lines };
}

/** The cosine between the road and the vehicle's step to or from a fix; `NaN` if it hardly moved on that side. */
function alignmentOf(
  { lons, lats, times }: Trace,
  order: Uint32Array,
  point: number,
  side: number,
  frame: LocalProjection,
  forwardEast: number,
  forwardNorth: number,
): number {
  for (let steps = 1; steps <= MOST_STEP_FIXES; steps++) {
    const other = order[point + side * steps];
    if (other === undefined) break;
    const [east, north] = [frame.eastMetres(lons[other]), frame.northMetres(lats[other])];
    const metres = norm(east, north);
    if (metres < LEAST_STEP_METRES) continue;
    const tooSlow = metres < LEAST_METRES_PER_SECOND * Math.abs(times[other] - times[order[point]]);
    return tooSlow ? NaN : (side * (east * forwardEast + north * forwardNorth)) / metres;
  }
  return NaN;
}
