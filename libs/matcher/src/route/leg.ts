import type { RoutePart } from '@roadweave/core';
import { lineLengthMetres } from '@roadweave/geom';
import { lineOf, type RoadGraph } from '@roadweave/roadgraph';
import { offRoadConfidenceOf } from '../confidence/off-road-confidence.js';
import type { RoadConfidence } from '../confidence/road-confidence.js';
import { type Drive, type Span, timeOf } from '../fixes/drive.js';
import { metresBetween } from '../fixes/unrolled-path.js';
import type { NearestRoad } from '../nearest-road.js';
import { flagsOf } from './flags.js';
import { joinPaths, lengthOf, roadsOf, type Route } from './route.js';
import type { Stretch } from './stretches.js';

/** A part of the result, with what is needed to place fixes on it. */
export interface Leg extends Span {
  part: RoutePart;
  /** Absent off the roads. */
  onRoad?: { route: Route; stationPoints: number[]; stationAlternatives: number[] };
}

/** At a trace's end, a stub this short only shows on which side of a junction the noise fell. */
const STUB_METRES = 2;
/** Where a vehicle leaves the roads at a junction, its first metres also fit the road that goes on. */
const VEERING_STUB = { metres: 15, noises: 3 };
/** Off the roads, a step shorter than this many standard deviations is jitter. */
const OWN_STEP_NOISES = 2;

/** Turns the stretches of one trip into legs. Their parts are not yet numbered. */
export function makeLegs(
  { graph, nearest, confidence }: { graph: RoadGraph; nearest: NearestRoad; confidence: RoadConfidence },
  drive: Drive,
  noiseMetres: number,
  stretches: readonly Stretch[],
): Leg[] {
  const veeringMetres = Math.max(VEERING_STUB.metres, VEERING_STUB.noises * noiseMetres);
  const stubBeside = (at: number): number =>
    stretches[at]?.kind === 'offroad' ? veeringMetres : STUB_METRES;

  return stretches.map((stretch, at) => {
    const { kind, first, last } = stretch;
    const part = emptyPart(kind, timeOf(drive, first), timeOf(drive, last));
    if (stretch.kind === 'offroad') {
      part.lonLats = ownLine(drive, stretch, OWN_STEP_NOISES * noiseMetres);
      part.lengthMetres = lineLengthMetres(part.lonLats);
      part.confidence = offRoadConfidenceOf(part.lonLats, nearest, noiseMetres);
      return { first, last, part, onRoad: undefined };
    }
    const { candidates } = stretch;
    const route = joinPaths(graph, candidates, [stubBeside(at - 1), stubBeside(at + 1)]);
    part.lonLats = lineOf(graph, route.pieces);
    part.roads = roadsOf(graph, route);
    part.lengthMetres = lengthOf(route);
    part.confidence = confidence.of(route, candidates);
    part.flags = flagsOf(graph, route, drive, stretch);
    return {
      first,
      last,
      part,
      onRoad: {
        route,
        stationPoints: candidates.map(({ observation }) => observation.point),
        stationAlternatives: candidates.map(({ alternatives }) => alternatives),
      },
    };
  });
}

/** The line through the fixes themselves, less those that only jitter round the one before. */
function ownLine(drive: Drive, { first, last }: Span, leastStepMetres: number): Float64Array {
  const { trace, fixes } = drive;
  const lonLats: number[] = [];
  for (let point = first, kept = first; point <= last; point++) {
    if (point > first && point < last && metresBetween(drive, kept, point) < leastStepMetres) continue;
    lonLats.push(trace.lons[fixes[point]], trace.lats[fixes[point]]);
    kept = point;
  }
  return Float64Array.from(lonLats);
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
    startTime,
    endTime,
    confidence: 0,
    flags: [],
  };
}

const NO_LINE = new Float64Array(0);
