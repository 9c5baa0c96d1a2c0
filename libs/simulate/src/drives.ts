import { InputError, type Trace } from '@roadweave/core';
import { LocalProjection } from '@roadweave/geom';
import { lineOf, type Piece, type RoadGraph, wholeEdge } from '@roadweave/roadgraph';
import { type ErrorOptions, GpsError } from './gps-error.js';
import { driveAlong } from './motion.js';
import { Random } from './random.js';
import { chooseRoute } from './route-choice.js';

/** What to simulate. */
export interface DriveOptions extends ErrorOptions {
  /** The same seed gives the same drives; the routes do not depend on the error options. Default: 1. */
  seed?: number;
  /** Default: 100. */
  count?: number;
  /** The time between fixes. Default: 5. */
  periodSeconds?: number;
  /** Whether the traces have a heading and a speed column. Default: false. */
  sensors?: boolean;
}

/** A trace together with the line that was really driven. */
export interface SimulatedDrive {
  trace: Trace;
  truth: Float64Array;
}

/** 1 January 2024, 08:00 UTC. */
const FIRST_DEPARTURE = 1_704_096_000;
const SECONDS_BETWEEN_DEPARTURES = 60;
/** A drive calls at one to three places, each this far from the last. */
const ERRAND = { most: 3, leastSeconds: 80, mostSeconds: 320 };
const WORTHWHILE_METRES = 500;
const MOST_ATTEMPTS = 30;
const HEADING_SIGMA_DEGREES = 12;

/** Generates drives on a network, one at a time. */
export function* simulateDrives(graph: RoadGraph, options: DriveOptions = {}): Generator<SimulatedDrive> {
  const { seed = 1, count = 100 } = options;
  for (let drive = 0; drive < count; drive++) {
    const random = new Random(seed, drive);
    const pieces = chooseErrands(graph, random);
    yield { trace: record(graph, pieces, drive, options, random), truth: lineOf(graph, pieces) };
  }
}

/** A legal route from the middle of one edge to the middle of another. A start on an island is tried again. */
function chooseErrands(graph: RoadGraph, random: Random): Piece[] {
  const metresOf = (edges: number[]): number => edges.reduce((sum, edge) => sum + graph.edgeMetres(edge), 0);
  let longest: number[] = [];
  for (let attempt = 0; attempt < MOST_ATTEMPTS && metresOf(longest) < WORTHWHILE_METRES; attempt++) {
    let states = [random.below(graph.edgeCount)];
    if (!graph.isLegal(states[0])) continue;
    for (let errands = 1 + random.below(ERRAND.most); errands > 0; errands--) {
      const seconds = random.between(ERRAND.leastSeconds, ERRAND.mostSeconds);
      states = states.concat(chooseRoute(graph, states[states.length - 1], seconds, random));
    }
    const edges = states.map((state) => graph.edgeOfState(state));
    if (metresOf(edges) > metresOf(longest)) longest = edges;
  }
  if (longest.length === 0) throw new InputError('the network has no road long enough to drive on');

  const pieces = longest.map((edge) => wholeEdge(graph, edge));
  pieces[0].fromMetres = random.between(0.1, 0.45) * pieces[0].toMetres;
  pieces[pieces.length - 1].toMetres *= random.between(0.55, 0.9);
  return pieces;
}

function record(
  graph: RoadGraph,
  pieces: Piece[],
  drive: number,
  options: DriveOptions,
  random: Random,
): Trace {
  const { periodSeconds = 5, sensors = false } = options;
  const ticksPerFix = Math.ceil(periodSeconds);
  const tickSeconds = periodSeconds / ticksPerFix;
  const positions = driveAlong(graph, pieces, tickSeconds, random);
  // The vehicle waits at its destination for the last fix, so the trace covers the whole route.
  const fixCount = Math.ceil((positions.length - 1) / ticksPerFix) + 1;
  const [lons, lats, times] = [0, 1, 2].map(() => new Float64Array(fixCount));
  const [headings, speeds] = [0, 1].map(() => new Float32Array(fixCount));
  const error = new GpsError(options, random);
  const lonLat = new Float64Array(2);
  for (let fix = 0; fix < fixCount; fix++) {
    const { piece, metres, metresPerSecond } = positions[Math.min(positions.length - 1, fix * ticksPerFix)];
    graph.locate(pieces[piece].edge, metres, lonLat);
    const truePlace = new LocalProjection(lonLat[0], lonLat[1]);
    [lons[fix], lats[fix]] = truePlace.toDegrees(error.next(periodSeconds));
    times[fix] = FIRST_DEPARTURE + drive * SECONDS_BETWEEN_DEPARTURES + fix * periodSeconds;
    headings[fix] =
      (graph.bearingAt(pieces[piece].edge, metres) + HEADING_SIGMA_DEGREES * random.normal() + 360) % 360;
    speeds[fix] = metresPerSecond;
  }
  return { id: `drive-${drive + 1}`, lons, lats, times, ...(sensors && { headings, speeds }) };
}
