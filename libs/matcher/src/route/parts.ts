import type { RoutePart } from '@roadweave/core';
import { lineLengthMetres } from '@roadweave/geom';
import { lineOf, type RoadGraph } from '@roadweave/roadgraph';
import { offRoadConfidenceOf } from '../confidence/off-road-confidence.js';
import type { RoadConfidence } from '../confidence/road-confidence.js';
import { type Drive, latOnPath, lonOnPath, type Span, timeOf } from '../fixes/drive.js';
import type { Motion } from '../fixes/motion.js';
import { metresBetween, type UnrolledPath } from '../fixes/unrolled-path.js';
import type { NearestRoad } from '../nearest-road.js';
import { breachesOf } from './flags.js';
import { findInferredRanges, metresWithin, type RouteRange } from './inferred.js';
import { joinPaths, lengthOf, roadsOf, type Route } from './route.js';
import type { Stretch } from './stretches.js';

/** A part of the result, with what is needed to place fixes on it. */
export interface BuiltPart extends Span {
  part: RoutePart;
  /** Absent off the roads. */
  onRoad?: {
    route: Route;
    inferred: RouteRange[];
    observedPoints: number[];
    observedAlternatives: number[];
    observedConfidences?: number[];
  };
  /** Off the roads, the point that each vertex of the line stands for. */
  linePoints?: number[];
}

/** What measures and judges a part. */
export interface PartContext {
  graph: RoadGraph;
  nearest: NearestRoad;
  /** Without it, no part gets a confidence. */
  confidence?: RoadConfidence;
}

/** At a trace's end, a stub this short only shows on which side of a junction the noise fell. */
const STUB_METRES = 2;
/** A drawn line mostly ends at a junction, and misses it by as much as its map differs from this one. */
const DRAWN_STUB_NOISES = 2;
/** Where a vehicle leaves the roads at a junction, its first metres also fit the road that goes on. */
const VEERING_STUB = { metres: 20, noises: 3 };
/** Off the roads, a step shorter than this many standard deviations is jitter. */
const OWN_STEP_NOISES = 2;

/** Turns the stretches of one trip into parts. Their parts are not yet numbered. */
export function buildParts(
  { graph, nearest, confidence }: PartContext,
  drive: Drive,
  { path, noiseMetres, isExact }: Pick<Motion, 'path' | 'noiseMetres' | 'isExact'>,
  stretches: readonly Stretch[],
): BuiltPart[] {
  const veeringMetres = Math.max(VEERING_STUB.metres, VEERING_STUB.noises * noiseMetres);
  const isDrawn = (Number.isNaN(drive.slackSeconds) && !drive.rules) || isExact;
  const endMetres = isDrawn ? DRAWN_STUB_NOISES * noiseMetres : STUB_METRES;
  const stubBeside = (at: number): number =>
    stretches[at]?.kind === 'offroad' ? veeringMetres : drive.excerpt ? 0 : endMetres;

  const builtParts = stretches.map((stretch, at): BuiltPart => {
    const { kind, first, last } = stretch;
    const part = emptyPart(kind, timeOf(drive, first), timeOf(drive, last));
    if (stretch.kind === 'offroad') return { first, last, part, onRoad: undefined };
    const { candidates } = stretch;
    const route = joinPaths(graph, candidates, [stubBeside(at - 1), stubBeside(at + 1)]);
    part.lonLats = lineOf(graph, route.pieces);
    part.roads = roadsOf(graph, route);
    part.lengthMetres = lengthOf(route);
    const confidences = confidence?.of(route, candidates);
    part.confidence = confidences?.whole ?? NaN;
    const inferred = findInferredRanges(drive, stretch, route);
    part.inferredMetres = metresWithin(inferred);
    part.flags = breachesOf(graph, route.pieces);
    if (inferred.length > 0) part.flags.push('gap');
    return {
      first,
      last,
      part,
      onRoad: {
        route,
        inferred,
        observedPoints: candidates.map(({ observation }) => observation.point),
        observedAlternatives: candidates.map(({ alternatives }) => alternatives),
        observedConfidences: confidences?.steps,
      },
    };
  });

  builtParts.forEach((built, at) => {
    const { part, first, last } = built;
    if (built.onRoad) return;
    built.linePoints = pointsOfOwnLine(path, built, OWN_STEP_NOISES * noiseMetres);
    part.lonLats = new Float64Array(
      built.linePoints.flatMap((point) => [lonOnPath(drive, path, point), latOnPath(drive, path, point)]),
    );
    part.confidence = confidence ? offRoadConfidenceOf(part.lonLats, nearest, noiseMetres) : NaN;
    // It starts and ends where its neighbours on the roads do, so that no distance is lost between them.
    if (builtParts[at - 1]?.last === first) part.lonLats.set(builtParts[at - 1].part.lonLats.subarray(-2));
    if (builtParts[at + 1]?.first === last) {
      part.lonLats.set(builtParts[at + 1].part.lonLats.subarray(0, 2), part.lonLats.length - 2);
    }
    part.lengthMetres = lineLengthMetres(part.lonLats);
  });
  return builtParts;
}

/** The smoothed fixes, less those that only jitter round the one before. */
function pointsOfOwnLine(path: UnrolledPath, { first, last }: Span, leastStepMetres: number): number[] {
  const points: number[] = [];
  for (let point = first, kept = first; point <= last; point++) {
    if (point > first && point < last && metresBetween(path, kept, point) < leastStepMetres) continue;
    points.push((kept = point));
  }
  return points;
}

export function emptyPart(kind: RoutePart['kind'], startTime: number, endTime: number): RoutePart {
  const lonLats = NO_LINE;
  return {
    part: 0,
    trip: 0,
    kind,
    lonLats,
    roads: [],
    lengthMetres: 0,
    inferredMetres: 0,
    startTime,
    endTime,
    confidence: 0,
    flags: [],
  };
}

const NO_LINE = new Float64Array(0);
