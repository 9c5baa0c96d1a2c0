import type { Tags } from './road.js';

/** Something notable about a part of a route. */
export type PartFlag = 'wrong-way' | 'u-turn' | 'forbidden-turn' | 'off-limits' | 'mended' | 'gap';

/** A stretch of a trace that was driven on roads, driven off them, or could not be matched. */
export interface RoutePart {
  /** The part's number in its trace, from 0. */
  part: number;
  /** The number of the trip that it belongs to, from 0. A long silence starts a new trip, and so does another vehicle. */
  trip: number;
  kind: 'road' | 'offroad' | 'unmatched';
  /** The line in degrees, interleaved as `lon0, lat0, ...`: two points or more, or none if unmatched. */
  lonLats: Float64Array;
  /** Road ids in driving order, consecutive repeats collapsed. */
  roads: string[];
  lengthMetres: number;
  /** How much of that length no fix shows, because a gap was bridged. */
  inferredMetres: number;
  /** Unix seconds, or `NaN`. */
  startTime: number;
  endTime: number;
  /** Expected share of the length that is right, from 0 to 1. */
  confidence: number;
  flags: PartFlag[];
  /** Why an `unmatched` part has no route. */
  reason?: string;
  /** The same, for a program. */
  reasonCode?: UnmatchedCode;
  /** There if `times` was asked for, unless the part is unmatched. */
  timeline?: Timeline;
}

/** Why a trace has no route. `failed` is a fault of ours. */
export type UnmatchedCode =
  'no-position' | 'one-fix' | 'too-sparse' | 'no-route' | 'swapped' | 'no-road' | 'failed';

/** What can become of a fix. {@link TraceMatch.statuses} holds indices into this list. */
export const FIX_STATUSES = ['matched', 'offroad', 'outlier', 'unmatched', 'invalid'] as const;

export type FixStatus = (typeof FIX_STATUSES)[number];

/** The index of each status in {@link FIX_STATUSES}. */
export const STATUS_CODE = Object.fromEntries(FIX_STATUSES.map((status, code) => [status, code])) as Readonly<
  Record<FixStatus, number>
>;

/** Where each fix lies on the route, as columns in the trace's recorded order; `NaN` unless matched. */
export interface SnappedFixes {
  /** The part that each fix belongs to, or -1. */
  parts: Int32Array;
  lons: Float64Array;
  lats: Float64Array;
  roads: (string | undefined)[];
  /** Metres from the road's first vertex, in drawing direction. */
  offsetsMetres: Float64Array;
  /** Metres from the fix to its snapped position. */
  distancesMetres: Float64Array;
  /**
   * The expected share that is right of the way that leads to each fix, from 0 to 1. A part's first fix has that of the
   * way from it, and a fix off the roads that of its part.
   */
  confidences: Float64Array;
  /** @internal The graph's edge, or -1. */
  edges: Int32Array;
  /** @internal Metres along that edge. */
  edgeMetres: Float64Array;
  /** @internal Metres along the part's line. */
  routeMetres: Float64Array;
  /** @internal On how many other edges the fix may turn out to lie, if the trace goes on. */
  alternatives: Uint8Array;
  /** @internal For each part, the stretches of the graph's edges that it drives, if asked for. */
  pieces: (readonly { edge: number; fromMetres: number; toMetres: number }[])[];
}

/** One unbroken drive along a road, in one direction. */
export interface Traversal {
  part: number;
  trip: number;
  road: string;
  name: string;
  /** The `highway` tag, or empty. */
  roadClass: string;
  /** Relative to the order in which the road's vertices are drawn. */
  direction: 'forward' | 'backward';
  metres: number;
  /** Unix seconds by the fixes' clock, or `NaN`. */
  entryTime: number;
  exitTime: number;
  /** `NaN` unless it was observed: by a clock that can tell, not across a gap, and without parking. A wait at the trip's start or end is left out. */
  speedKmh: number;
  /** Whether more than half of it, or more than 100 m, bridges a gap; and how much does. */
  inferred: boolean;
  inferredMetres: number;
  /** The road's values for the tags that were asked for. */
  tags?: Tags;
}

/** A road from one junction to the next, in one direction. */
export interface Block extends Pick<Traversal, 'road' | 'name' | 'roadClass' | 'direction'> {
  /** OSM node ids. Other nodes are named after their place, as in `N41.1414000W8.6186000`. */
  fromNode: string;
  toNode: string;
  /** Where those nodes lie along the road, from its first vertex. Going `backward`, the first is the greater. */
  fromMetres: number;
  toMetres: number;
  lengthMetres: number;
  /** The posted limit, or `NaN`. */
  speedLimitKmh: number;
}

/** One unbroken drive along a block. */
export interface BlockPass extends Traversal {
  block: Block;
  /** Whether it runs from one junction to the other. */
  whole: boolean;
  /** Whether the route goes on through the junction at its end, into the next pass. */
  turns: boolean;
  /** @internal The time from 30 m before that junction to 30 m after it, or `NaN`. */
  turnSeconds?: number;
}

/** One journey within a trace, added up. */
export interface Trip extends Pick<RoutePart, 'trip' | 'startTime' | 'endTime' | 'inferredMetres'> {
  roadMetres: number;
  offRoadMetres: number;
  /** That of its parts, weighted by their lengths. */
  confidence: number;
  /** The metres on roads with each value of the tags to sum by, under keys such as `toll=yes`. */
  metresBy: Record<string, number>;
}

/** A part's line with times: a point for each of its vertices, and for each fix on it. */
export interface Timeline {
  lonLats: Float64Array;
  /** Unix seconds, which never go back; or `NaN`. */
  times: Float64Array;
  /** Metres along the part. */
  metres: Float64Array;
  /** The fix that each point stands for, in recorded order, or -1. */
  fixes: Int32Array;
  /** Of the way from each point to the next: the road, which is empty off the roads, and 1 if it bridges a gap. */
  roads: string[];
  inferred: Uint8Array;
}

/** Where on its route a vehicle was at some time. */
export interface RoutePosition extends Pick<RoutePart, 'trip' | 'part'> {
  /** Unix seconds. */
  time: number;
  lon: number;
  lat: number;
  /** Empty off the roads. */
  road: string;
  /** The mean over the five seconds around that time; `NaN` in a gap. */
  speedKmh: number;
  /** Whether it lies in a gap. */
  inferred: boolean;
}

/** Where and when a part earned one of its flags. A turn has no length. */
export interface FlaggedStretch {
  part: number;
  flag: PartFlag;
  /** For a turn, the road that it leads onto; for a gap, the road in its middle. */
  road: string;
  name: string;
  /** Along the part's line. */
  fromMetres: number;
  toMetres: number;
  /** Unix seconds, or `NaN`. */
  startTime: number;
  endTime: number;
}

/** A time during which the vehicle stayed in one place. */
export interface Stop {
  /** The trip that the stop lies in or, between two trips, the one that it ends. */
  trip: number;
  /** The middle of the stop's fixes. */
  lon: number;
  lat: number;
  /** The road that the vehicle stood on; both empty off the roads. */
  road: string;
  name: string;
  /** Unix seconds. */
  startTime: number;
  endTime: number;
  seconds: number;
}

/**
 * A reason to look at a trace's data or at the options.
 * - `shared-id`: it holds the fixes of several vehicles, which were matched apart.
 * - `poor-fit`: its fixes lie far from the roads.
 * - `pace-of-foot`, `pace-of-bike`, `pace-of-car`: its speeds plainly belong to that profile, and not to the network's.
 */
export type TraceWarning = 'shared-id' | 'poor-fit' | 'pace-of-foot' | 'pace-of-bike' | 'pace-of-car';

/** All that matching found out about one trace. The optional members are there on request. */
export interface TraceMatch {
  trace: string;
  /** If the trace names one. */
  vehicle?: string;
  /** In driving order; never empty. */
  parts: RoutePart[];
  /** For each fix in recorded order, an index into {@link FIX_STATUSES}. */
  statuses: Uint8Array;
  /** The estimated GPS error, as a standard deviation per axis. */
  noiseMetres: number;
  warnings: TraceWarning[];
  fixes?: SnappedFixes;
  traversals?: Traversal[];
  blocks?: BlockPass[];
  trips?: Trip[];
  stops?: Stop[];
  flagged?: FlaggedStretch[];
}

/** The traffic of a whole batch on one road, in one direction. */
export interface RoadTotal extends Pick<Traversal, 'road' | 'name' | 'roadClass' | 'direction'> {
  traversals: number;
  /** The distance driven in all those traversals. */
  metres: number;
  /** `NaN` if no traversal had a speed. */
  medianSpeedKmh: number;
  /** How many had one. */
  speedSamples: number;
}

/** The properties of a feature in the result of matching. */
export interface RouteProperties {
  trace: string;
  part: number;
  trip: number;
  kind: RoutePart['kind'];
  roads: string[];
  lengthMetres: number;
  /** ISO text. */
  start: string | null;
  end: string | null;
  confidence: number;
  flags: PartFlag[];
  /** Only where the part is unmatched. */
  reason?: string;
  /** Only where the trace names one. */
  vehicle?: string;
}
