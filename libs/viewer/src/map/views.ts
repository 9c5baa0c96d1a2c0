// What the map page shows. All of it is plain JSON, in degrees, because it travels inside a report or over HTTP.
import type { FixStatus, FlaggedStretch, MapChange, RouteProperties, Stop, Traversal } from '@roadweave/core';

/** `[lon, lat]`. */
export type Position = number[];

export type Box = [west: number, south: number, east: number, north: number];

/** One part of a route, as `roadweave match` writes it. */
export interface PartFeature {
  type: 'Feature';
  geometry: { type: 'LineString'; coordinates: Position[] } | null;
  properties: RouteProperties;
}

/** A fix that has a position. */
export interface FixView {
  /** Its number in its file, from 1. */
  row: number;
  position: Position;
  /** Unix seconds. */
  time?: number;
  status: FixStatus;
  /** The part that it belongs to, if any. */
  part?: number;
  /** Its place on the route and the confidence of the way that leads there, if it is matched. */
  snapped?: { position: Position; road: string; distanceMetres: number; confidence: number };
}

/** A stretch of a route that has a low confidence. */
export interface Doubt {
  /** That of its steps, weighted by their lengths. */
  confidence: number;
  cause: 'standing' | 'short' | 'noisy' | 'sparse' | 'irregular' | 'rivals' | 'near-roads';
  /** The seconds of `standing`, or the usual metres of `noisy` and `sparse`. */
  amount?: number;
  part: number;
  /** Along the part's line. */
  fromMetres: number;
  toMetres: number;
}

/** Its times may also be `null`, as which JSON carries `NaN`. */
export type FlaggedView = FlaggedStretch;

export type StopView = Pick<Stop, 'lon' | 'lat' | 'road' | 'name' | 'startTime' | 'endTime'>;

export interface TraceView {
  id: string;
  /** That of its parts, weighted by their lengths. */
  confidence: number;
  parts: PartFeature[];
  /** In driving order; a sample, if there are very many. */
  fixes: FixView[];
  /** How many fixes have a position. */
  fixCount: number;
  doubts: Doubt[];
  flagged: FlaggedView[];
  stops: StopView[];
}

export interface RoadView {
  id: string;
  name: string;
  /** The `highway` tag, or empty. */
  roadClass: string;
  /** 0 for a motorway, up to 5 for a path. */
  rank: number;
  /** 1 if it is one-way as drawn, -1 if against that, else 0. */
  oneway: number;
  line: Position[];
}

/** Some roads of a network. */
export interface RoadsView {
  roads: RoadView[];
  /** False if roads were left out to keep to a limit. */
  complete: boolean;
  /** Whether the ids are those of OpenStreetMap's ways. */
  isOsm: boolean;
}

/** What was measured on some road at some time. */
export interface Figures {
  traversals: number;
  vehicles?: number;
  speedSamples?: number;
  p15SpeedKmh?: number;
  medianSpeedKmh?: number;
  p85SpeedKmh?: number;
}

/** The traffic on a road in one direction. */
export interface TrafficView extends Figures {
  road: string;
  direction: Traversal['direction'];
}

/** A stretch of road with its figures: a block, a whole road in one direction, or a road that was built. */
export interface BlockView extends Figures {
  road: string;
  name: string;
  roadClass: string;
  /** In driving direction. A road that is mapped in pieces has several. */
  lines: Position[][];
  /** None if the figures are of both directions. */
  direction?: Traversal['direction'];
  /** The names of the roads that it starts and ends at, where they have one. */
  between?: [from: string, to: string];
  nodes?: [from: string, to: string];
  lengthMetres?: number;
  freeFlowKmh?: number;
  speedLimitKmh?: number;
  /** Of a built road. */
  spreadMetres?: number;
  isOneway?: boolean;
  /** The figures of the time bins in which it was driven, by their places in the report's `bins`. */
  bins?: Record<number, Figures>;
}

/** A span of time that traffic is counted in. */
export interface BinView {
  /** Its weekday or date, or both; empty if it is of all days. */
  day: string;
  hour?: number;
}

/** One proposal, as `roadweave refine` writes it. */
export interface ChangeFeature {
  type: 'Feature';
  geometry: { type: 'LineString'; coordinates: Position[] };
  properties: {
    id: string;
    group: string;
    map: string;
    change: MapChange['change'];
    road: string;
    name?: string;
    traces: number;
    lengthMetres: number;
    shiftMetres: number;
    spreadMetres: number;
    shiftLon?: number;
    shiftLat?: number;
    follows?: string;
    joins?: string;
    oneway?: boolean | string;
    tracesAsMapped?: number;
  };
}

/** A stretch of a trace that runs along a proposal. */
export interface PassView {
  trace: string;
  line: Position[];
  /** Unix seconds. */
  time?: number;
  /** Whether it goes against the direction in which the proposal is drawn. */
  isBackward: boolean;
}

export interface ChangeView {
  feature: ChangeFeature;
  /** The road as the map has it: none for an added road, several for one that is mapped in pieces. */
  oldLines: Position[][];
  passes: PassView[];
}

/** Figures of a whole batch, whichever of its traces are shown. */
export interface BatchView {
  traces: number;
  fixes: number;
  matchedFixes: number;
  roadMetres: number;
}

/** The roads of `traffic` or `build`. */
export interface Survey {
  kind: 'traffic' | 'build';
  /** The busiest first. */
  blocks: BlockView[];
  /** Of all blocks, held or not. The metres are those that were driven or, of built roads, their length. */
  totals: { count: number; passes: number; metres: number };
  bins: BinView[];
  /** The ways to divide time that did not fit, such as `date and hour`. */
  leftOut: string[];
  timezone?: string;
  leastVehicles?: number;
  /** Lines to draw under the roads: the traces that they were built from, or a sample of them. */
  backdrop?: { lines: Position[][]; complete: boolean };
}

/** All that a report holds. */
export interface ReportView {
  title: string;
  /** None beside a `survey`. */
  batch?: BatchView;
  /** The least confident first. */
  traces: TraceView[];
  network: RoadsView;
  /** Of the whole network. West exceeds east across the antimeridian. */
  bounds: Box;
  /** From `match` and `refine`: by whole roads, which are in `network`. */
  traffic: TrafficView[];
  /** From `traffic` and `build`, in place of `traces` and `traffic`. */
  survey?: Survey;
  /** Only from `refine`: the strongest first, and how many there are in all. */
  changes?: { shown: ChangeView[]; count: number };
}

/** A trace's fixes in driving order: an array, or something that makes each on request, as millions would not fit. */
export interface FixList {
  readonly length: number;
  at(point: number): FixView | undefined;
}
