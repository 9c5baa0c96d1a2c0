import {
  FIX_STATUSES,
  type RoadTotal,
  type RoutePosition,
  type RouteProperties,
  type Trace,
  type TraceMatch,
} from '@roadweave/core';
import type { Feature, LineString } from 'geojson';
import { type Column, defineTable, DEGREES, featuresOf, type Table, TENTHS, withColumns } from './table.js';
import { timedTrackOf } from './timed-track.js';

/** A trace with its match, which must have what a table lists: such as its `fixes` or `stops`. */
export interface MatchedTrace {
  trace: Trace;
  match: TraceMatch;
  track?: Iterable<RoutePosition>;
}

type Match = Pick<MatchedTrace, 'match'> & Partial<MatchedTrace>;

const TRACE = {
  name: 'trace',
  type: 'text',
  isSign: true,
  of: (_: unknown, { match }: Match) => match.trace,
} as const;
const VEHICLE = {
  name: 'vehicle',
  type: 'text',
  missing: 'omitted',
  followsLine: true,
  of: (_: unknown, { match }: Match) => match.vehicle,
} as const;
const TIME = { type: 'time', missing: 'null' } as const;
const DIRECTION = { name: 'direction', type: 'text', choices: ['forward', 'backward'] } as const;

/** A row for each part of a route. */
export const ROUTES_TABLE = defineTable(
  {
    layer: 'routes',
    rowsOf: ({ match }: Match) => match.parts,
    lineOf: ({ lonLats }) => lonLats,
    trackOf: (part, { trace }) => timedTrackOf(part, trace),
  },
  [
    TRACE,
    { name: 'part', type: 'integer', isSign: true },
    { name: 'trip', type: 'integer', isSign: true },
    { name: 'kind', type: 'text', choices: ['road', 'offroad', 'unmatched'], isSign: true },
    { name: 'roads', type: 'texts', isSign: true },
    { name: 'lengthMetres', ...TENTHS },
    { name: 'start', ...TIME, of: ({ startTime }) => startTime },
    { name: 'end', ...TIME, of: ({ endTime }) => endTime },
    { name: 'confidence', type: 'number', decimals: 3 },
    { name: 'flags', type: 'texts' },
    {
      name: 'reason',
      type: 'text',
      missing: 'omitted',
      of: (part) => (part.kind === 'unmatched' ? part.reason : undefined),
    },
    VEHICLE,
  ],
);

/** One part of a route. An unmatched part has no geometry. */
export type RouteFeature = Feature<LineString | null, RouteProperties>;

/**
 * A GeoJSON feature for each part of a matched trace.
 *
 * @example
 * const collection = { type: 'FeatureCollection', features: routeFeatures(network.match(trace)) };
 */
export function routeFeatures(match: TraceMatch): RouteFeature[] {
  return featuresOf(ROUTES_TABLE, { match }) as RouteFeature[];
}

const FIX_CONFIDENCE = {
  name: 'confidence',
  type: 'number',
  decimals: 3,
  missing: 'null',
  description: 'The expected share that is right of the way that leads to the fix',
  of: (fix: number, { match }: Match) => match.fixes?.confidences[fix],
} as const;

/** A row for each input fix, in recorded order. */
export const POINTS_TABLE = defineTable({ rowsOf: ({ trace }: MatchedTrace) => trace.lons.keys() }, [
  TRACE,
  {
    name: 'row',
    type: 'integer',
    description: 'Its number in its file or, for JSON, in its trace; from 1',
    isSign: true,
    of: (fix, { trace }) => trace.rows?.[fix] ?? fix + 1,
  },
  { name: 'time', ...TIME, of: (fix, { trace }) => trace.times[fix] },
  { name: 'lon', ...DEGREES, missing: 'null', of: (fix, { trace }) => trace.lons[fix] },
  { name: 'lat', ...DEGREES, missing: 'null', of: (fix, { trace }) => trace.lats[fix] },
  {
    name: 'status',
    type: 'text',
    choices: FIX_STATUSES,
    isSign: true,
    of: (fix, { match }) => FIX_STATUSES[match.statuses[fix]],
  },
  {
    name: 'part',
    type: 'integer',
    missing: 'null',
    of: (fix, { match: { fixes } }) => (fixes && fixes.parts[fix] >= 0 ? fixes.parts[fix] : NaN),
  },
  {
    name: 'snappedLon',
    ...DEGREES,
    missing: 'null',
    isSign: true,
    of: (fix, { match }) => match.fixes?.lons[fix],
  },
  {
    name: 'snappedLat',
    ...DEGREES,
    missing: 'null',
    isSign: true,
    of: (fix, { match }) => match.fixes?.lats[fix],
  },
  { name: 'road', type: 'text', missing: 'null', of: (fix, { match }) => match.fixes?.roads[fix] },
  {
    name: 'offsetMetres',
    ...TENTHS,
    missing: 'null',
    of: (fix, { match }) => match.fixes?.offsetsMetres[fix],
  },
  {
    name: 'distanceMetres',
    ...TENTHS,
    missing: 'null',
    of: (fix, { match }) => match.fixes?.distancesMetres[fix],
  },
  VEHICLE,
  FIX_CONFIDENCE,
]);

/** {@link POINTS_TABLE} with the traces' other columns before `vehicle`, which is left out if it is one of them. */
export function pointsTableWith(otherColumns: readonly string[] = []): Table<MatchedTrace, number> {
  const others = otherColumns.map((name, at): Column<number, MatchedTrace> => ({
    name,
    type: 'text',
    of: (fix, { trace }) => trace.otherColumns?.[at].cells[fix],
  }));
  const hasVehicle = otherColumns.some((name) => name.toLowerCase() === VEHICLE.name);
  const own: Table<MatchedTrace, number> = { ...POINTS_TABLE, columns: POINTS_TABLE.columns.slice(0, -2) };
  const joined = withColumns<MatchedTrace, number>(own, hasVehicle ? others : [...others, VEHICLE], 'input_');
  // An input's own `confidence` keeps the name that earlier releases gave it.
  return withColumns(joined, [FIX_CONFIDENCE], 'match_');
}

/** A row for each traversal of a road. */
export const ROADS_TABLE = defineTable({ rowsOf: ({ match }: Match) => match.traversals ?? [] }, [
  TRACE,
  { name: 'trip', type: 'integer' },
  { name: 'part', type: 'integer' },
  { name: 'road', type: 'text', isSign: true },
  { name: 'name', type: 'text' },
  { name: 'class', type: 'text', of: ({ roadClass }) => roadClass },
  { ...DIRECTION, isSign: true },
  { name: 'metres', ...TENTHS },
  { name: 'entry', ...TIME, isSign: true, of: ({ entryTime }) => entryTime },
  { name: 'exit', ...TIME, isSign: true, of: ({ exitTime }) => exitTime },
  { name: 'speedKmh', ...TENTHS, missing: 'null', isSign: true },
  { name: 'inferred', type: 'boolean' },
  { name: 'inferredMetres', ...TENTHS },
  VEHICLE,
]);

/** A row for each pass over a block. */
export const BLOCKS_TABLE = defineTable({ rowsOf: ({ match }: Match) => match.blocks ?? [] }, [
  ...ROADS_TABLE.columns,
  { name: 'fromNode', type: 'text', of: ({ block }) => block.fromNode },
  { name: 'toNode', type: 'text', of: ({ block }) => block.toNode },
  {
    name: 'fromMetres',
    ...TENTHS,
    description: 'Of fromNode along the road',
    of: ({ block }) => block.fromMetres,
  },
  { name: 'toMetres', ...TENTHS, of: ({ block }) => block.toMetres },
  { name: 'whole', type: 'boolean', description: 'Whether it runs from one node to the other' },
  { name: 'speedLimitKmh', type: 'integer', missing: 'null', of: ({ block }) => block.speedLimitKmh },
]);

/** A row for each position of a track at even times. */
export const TRACK_TABLE = defineTable({ rowsOf: ({ track }: Match) => track ?? [] }, [
  TRACE,
  { name: 'time', type: 'time', isSign: true },
  { name: 'lon', ...DEGREES },
  { name: 'lat', ...DEGREES },
  { name: 'road', type: 'text', isSign: true },
  { name: 'speedKmh', ...TENTHS, missing: 'null', isSign: true },
  { name: 'inferred', type: 'boolean', isSign: true },
  { name: 'trip', type: 'integer' },
  { name: 'part', type: 'integer', isSign: true },
  VEHICLE,
]);

/** A row for each stop. */
export const STOPS_TABLE = defineTable({ rowsOf: ({ match }: Match) => match.stops ?? [] }, [
  TRACE,
  { name: 'trip', type: 'integer', isSign: true },
  { name: 'lon', ...DEGREES },
  { name: 'lat', ...DEGREES },
  { name: 'road', type: 'text', isSign: true },
  { name: 'name', type: 'text' },
  { name: 'start', ...TIME, isSign: true, of: ({ startTime }) => startTime },
  { name: 'end', ...TIME, isSign: true, of: ({ endTime }) => endTime },
  { name: 'seconds', ...TENTHS, isSign: true },
  VEHICLE,
]);

/** A row for each place where a part earned a flag. */
export const FLAGGED_TABLE = defineTable({ rowsOf: ({ match }: Match) => match.flagged ?? [] }, [
  TRACE,
  { name: 'part', type: 'integer' },
  { name: 'flag', type: 'text' },
  { name: 'road', type: 'text' },
  { name: 'name', type: 'text' },
  { name: 'fromMetres', ...TENTHS, description: "Along the part's line" },
  { name: 'toMetres', ...TENTHS },
  { name: 'start', ...TIME, of: ({ startTime }) => startTime },
  { name: 'end', ...TIME, of: ({ endTime }) => endTime },
  VEHICLE,
]);

/** A row for each road and direction. */
export const TOTALS_TABLE = defineTable({ rowsOf: (totals: readonly RoadTotal[]) => totals }, [
  { name: 'road', type: 'text', isSign: true },
  { name: 'name', type: 'text' },
  { name: 'class', type: 'text', of: ({ roadClass }) => roadClass },
  DIRECTION,
  { name: 'traversals', type: 'integer', isSign: true },
  { name: 'metres', ...TENTHS },
  { name: 'medianSpeedKmh', ...TENTHS, missing: 'null', isSign: true },
  { name: 'speedSamples', type: 'integer' },
]);

/** A row for each fix, with Unix seconds: a form that `readTraces` reads. */
export const TRACES_TABLE = defineTable({ rowsOf: ({ lons }: Trace) => lons.keys() }, [
  { name: 'trace', type: 'text', of: (_, { id }) => id },
  { name: 'time', type: 'number', decimals: 3, of: (fix, { times }) => times[fix] },
  { name: 'lon', ...DEGREES, of: (fix, { lons }) => lons[fix] },
  { name: 'lat', ...DEGREES, of: (fix, { lats }) => lats[fix] },
]);
