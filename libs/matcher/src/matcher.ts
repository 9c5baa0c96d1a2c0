import { InputError, type Trace, type TraceMatch } from '@roadweave/core';
import { LinkIndex, type RoadGraph } from '@roadweave/roadgraph';
import { type Drive, readDrive, type Span } from './fixes/drive.js';
import { estimateRoughnessMetres, jitterMetresOf, smooth } from './fixes/jitter.js';
import { observe } from './fixes/observations.js';
import { Sensors } from './fixes/sensors.js';
import type { Motion } from './fixes/thinning.js';
import type { Candidate } from './lattice/candidate.js';
import { Decoder } from './lattice/decoder.js';
import { NearestRoad } from './nearest-road.js';
import { firstNoiseMetres, reviseNoiseMetres } from './noise.js';
import { accountForFixes } from './route/accounting.js';
import { type Leg, makeLegs } from './route/leg.js';
import { PlacedLegs } from './route/placed-legs.js';
import { cutIntoStretches } from './route/stretches.js';
import { findStays } from './trips/stays.js';
import { describeStop } from './trips/stops.js';
import { cutIntoTrips } from './trips/trips.js';
import { touchesNetwork, unmatchedPart } from './unmatched.js';
import { FITTED_WEIGHTS, type Weights } from './weights.js';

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
}

const DEFAULT_STOP_MINUTES = 2;
/** Noise that was much underestimated hides part of itself, so the estimate is refined a few times. */
const MOST_REMATCHES = 3;

/** Matches traces to one network. It keeps scratch memory between traces, so each thread needs its own. */
export class Matcher {
  private readonly decoder: Decoder;
  private readonly nearest: NearestRoad;

  constructor(
    private readonly graph: RoadGraph,
    weights: Readonly<Weights> = FITTED_WEIGHTS,
  ) {
    const index = new LinkIndex(graph);
    this.decoder = new Decoder(graph, index, weights);
    this.nearest = new NearestRoad(graph, index);
  }

  match(trace: Trace, options: MatchOptions = {}): TraceMatch {
    checkColumns(trace);
    const { graph } = this;
    const stopSeconds = options.stops ? 60 * (options.stopMinutes ?? DEFAULT_STOP_MINUTES) : Infinity;
    const pauseSeconds = 60 * (options.splitAfterMinutes ?? Infinity);

    const drive = readDrive(trace);
    const roughnessMetres = estimateRoughnessMetres(drive);
    const jitterMetres = jitterMetresOf(drive, roughnessMetres);
    const motion: Motion = {
      path: smooth(drive, jitterMetres),
      seconds: drive.seconds,
      sensors: new Sensors(drive),
      noiseMetres: firstNoiseMetres(jitterMetres),
      roughnessMetres,
    };
    const stays = findStays(motion, Math.min(stopSeconds, pauseSeconds));
    const pauses = stays.filter(({ seconds }) => seconds >= pauseSeconds);
    const trips = cutIntoTrips(drive.seconds, pauses, pauseSeconds);
    const { legs, ignoredPoints, noiseMetres } = this.matchTrips(drive, motion, trips);

    const { legOfPoint, statuses } = accountForFixes(drive, legs, pauses, ignoredPoints);
    const parts = legs.length > 0 ? legs.map(({ part }) => part) : [unmatchedPart(drive, this.nearest)];
    const match: TraceMatch = { trace: trace.id, parts, statuses, noiseMetres };
    if (!options.fixes && !options.traversals && !options.stops) return match;

    const placed = new PlacedLegs(graph, drive, legs, legOfPoint);
    if (options.fixes) match.fixes = placed.snappedFixes();
    if (options.traversals) match.traversals = placed.traversals();
    if (options.stops) {
      const stops = stays.filter(({ seconds }) => seconds >= stopSeconds);
      match.stops = stops.map((stay) =>
        describeStop(graph, drive, legs, stay, placed.placeOf(stay.middle)?.edge),
      );
    }
    return match;
  }

  private matchTrips(
    drive: Drive,
    motion: Motion,
    trips: Span[],
  ): { legs: Leg[]; ignoredPoints: number[]; noiseMetres: number } {
    const { histories, noiseMetres } = this.decodeAtOwnNoise(drive, motion, trips);
    const legs: Leg[] = [];
    const ignoredPoints: number[] = [];
    for (const history of histories) {
      const numbering = { trip: (legs.at(-1)?.part.trip ?? -1) + 1, firstPart: legs.length };
      for (const leg of makeLegs(this.graph, drive, noiseMetres, cutIntoStretches(history, drive), numbering))
        legs.push(leg);
      for (const step of history) if (step.ignoresObservation) ignoredPoints.push(step.observation.point);
    }
    // A trace that is nowhere near the network was not driven off its roads: it belongs to another map.
    const belongs = legs.some(({ onRoad }) => onRoad) || touchesNetwork(drive, this.nearest);
    return { legs: belongs ? legs : [], ignoredPoints, noiseMetres };
  }

  /** Decodes each trip, and again for as long as the result shows more noise than was assumed. */
  private decodeAtOwnNoise(
    drive: Drive,
    motion: Motion,
    trips: Span[],
  ): { histories: Candidate[][]; noiseMetres: number } {
    for (let { noiseMetres } = motion, rematches = 0; ; rematches++) {
      const histories = trips.map((trip) =>
        this.decoder.decode(observe(drive, { ...motion, noiseMetres }, trip), drive.slackSeconds),
      );
      const whole = histories.length === 1 ? histories[0] : histories.flat();
      const revisedMetres =
        rematches < MOST_REMATCHES && reviseNoiseMetres(whole, { ...motion, noiseMetres }, this.nearest);
      if (!revisedMetres) return { histories, noiseMetres };
      noiseMetres = revisedMetres;
    }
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
