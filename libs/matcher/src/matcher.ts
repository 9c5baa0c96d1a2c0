import { InputError, type Trace, type TraceMatch } from '@roadweave/core';
import { LinkIndex, type RoadGraph } from '@roadweave/roadgraph';
import { logisticCalibration } from './confidence/calibration.js';
import { CONFIDENCE_COEFFICIENTS } from './confidence/fitted-coefficients.js';
import { RoadConfidence } from './confidence/road-confidence.js';
import { type Drive, readDrive } from './fixes/drive.js';
import type { FixRules } from './fixes/fix-rule.js';
import { type Motion, readMotion } from './fixes/motion.js';
import { Decoder } from './lattice/decoder.js';
import { NearestRoad } from './nearest-road.js';
import { accountForFixes } from './route/accounting.js';
import { type Leg, makeLegs } from './route/leg.js';
import { PlacedLegs } from './route/placed-legs.js';
import { type Draft, type Reading, type RouteDecoder, TripReader } from './trip-reader.js';
import { findStays, type Stay } from './trips/stays.js';
import { describeStop } from './trips/stops.js';
import { cutIntoTrips } from './trips/trips.js';
import { touchesNetwork, unmatchedPart } from './unmatched.js';
import { FITTED_WEIGHTS } from './fitted-weights.js';
import type { Weights } from './weights.js';

/** What to find out besides the routes, and how to cut them. */
export interface MatchOptions {
  /** Also snap every fix to the route. */
  fixes?: boolean;
  /** Also list the roads driven, with their times and speeds. */
  traversals?: boolean;
  /** Also list the stops. */
  stops?: boolean;
  /** The shortest stay that counts as a stop. Default: 2. */
  stopMinutes?: number;
  /** Start a new trip after a stop or a silence this long. Default: never. */
  splitAfterMinutes?: number;
  /** @internal */
  rules?: FixRules;
}

/** A trace that is decoded, but not yet turned into results. */
export interface TraceDraft extends Draft {
  drive: Drive;
  motion: Motion;
  stops: Stay[];
  /** The stays between trips. */
  pauses: Stay[];
}

const DEFAULT_STOP_MINUTES = 2;

/** Matches traces to one network. It keeps scratch memory between traces, so each thread needs its own. */
export class Matcher {
  /** @internal */
  readonly confidence: RoadConfidence;
  private readonly reader: TripReader;
  protected readonly index: LinkIndex;
  protected readonly nearest: NearestRoad;

  /** @param method - The weights of `hmm`, or a decoder to take its place. */
  constructor(
    protected readonly graph: RoadGraph,
    method: Readonly<Weights> | RouteDecoder = FITTED_WEIGHTS,
  ) {
    const index = (this.index = new LinkIndex(graph));
    this.nearest = new NearestRoad(graph, index);
    this.confidence = new RoadConfidence(graph, logisticCalibration(CONFIDENCE_COEFFICIENTS.hmm));
    const decoder = 'decode' in method ? method : new Decoder(graph, index, method);
    this.reader = new TripReader(decoder, this.nearest);
  }

  match(trace: Trace, options: MatchOptions = {}): TraceMatch {
    return this.finish(this.draft(trace, options), options);
  }

  /** The same as matching each trace alone, but quicker for a matcher that works in batches. */
  matchAll(traces: readonly Trace[], options: MatchOptions = {}): TraceMatch[] {
    return traces.map((trace) => this.match(trace, options));
  }

  protected draft(trace: Trace, options: MatchOptions): TraceDraft {
    checkColumns(trace);
    const stopSeconds = 60 * (options.stopMinutes ?? DEFAULT_STOP_MINUTES);
    const pauseSeconds = 60 * (options.splitAfterMinutes ?? Infinity);

    const drive = readDrive(trace);
    drive.rules = options.rules;
    const motion = readMotion(drive);
    const stays =
      options.stops || pauseSeconds < Infinity ? findStays(motion, Math.min(stopSeconds, pauseSeconds)) : [];
    const pauses = stays.filter(({ seconds }) => seconds >= pauseSeconds);
    const trips = cutIntoTrips(drive.seconds, pauses, pauseSeconds);
    const { histories, noiseMetres } = this.reader.draft(drive, motion, trips);
    const stops = stays.filter(({ seconds }) => seconds >= stopSeconds);
    return { drive, motion, stops, pauses, histories, noiseMetres };
  }

  protected finish(draft: TraceDraft, options: MatchOptions, reader = this.reader): TraceMatch {
    const { graph } = this;
    const { drive, stops, pauses, histories, noiseMetres } = draft;
    const readings = histories.map((history) => reader.read(history, drive));
    const legs = this.legsOf(drive, readings, noiseMetres);

    const ignoredPoints = readings.flatMap((reading) => reading.ignoredPoints);
    const { legOfPoint, statuses } = accountForFixes(drive, legs, pauses, ignoredPoints);
    const parts = legs.length > 0 ? legs.map(({ part }) => part) : [unmatchedPart(drive, this.nearest)];
    const match: TraceMatch = { trace: drive.trace.id, parts, statuses, noiseMetres };
    if (!options.fixes && !options.traversals && !options.stops) return match;

    const placed = new PlacedLegs(graph, drive, legs, legOfPoint);
    if (options.fixes) match.fixes = placed.snappedFixes();
    if (options.traversals) match.traversals = placed.traversals();
    if (options.stops) {
      match.stops = stops.map((stay) =>
        describeStop(graph, drive, legs, stay, placed.placeOf(stay.middle)?.edge),
      );
    }
    return match;
  }

  private legsOf(drive: Drive, readings: readonly Reading[], noiseMetres: number): Leg[] {
    const { graph, nearest, confidence } = this;
    const legs: Leg[] = [];
    for (const { stretches } of readings) {
      const trip = (legs.at(-1)?.part.trip ?? -1) + 1;
      for (const leg of makeLegs({ graph, nearest, confidence }, drive, noiseMetres, stretches)) {
        leg.part.trip = trip;
        leg.part.part = legs.push(leg) - 1;
      }
    }
    // A trace that is nowhere near the network was not driven off its roads: it belongs to another map.
    return legs.some(({ onRoad }) => onRoad) || touchesNetwork(drive, this.nearest) ? legs : [];
  }
}

function checkColumns({ id, lons, lats, times, accuracies, headings, speeds }: Trace): void {
  for (const [name, column] of Object.entries({ lats, times, accuracies, headings, speeds })) {
    if (column && column.length !== lons.length) {
      throw new InputError(`it has ${lons.length} lons but ${column.length} ${name}`, {
        place: `trace ${id}`,
      });
    }
  }
}
