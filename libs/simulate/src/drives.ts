import type { Trace } from '@roadweave/core';
import { lineOf, type RoadGraph } from '@roadweave/roadgraph';
import { ORDINARY_DRIVER } from './driver.js';
import { chooseErrands } from './errands.js';
import { Random } from './random.js';
import { type Receiver, record } from './recording.js';

/** What to simulate. */
export interface DriveOptions extends Receiver {
  /** The same seed gives the same drives; the routes do not depend on the error options. Default: 1. */
  seed?: number;
  /** Default: 100. */
  count?: number;
}

/** A trace together with the line that was really driven. */
export interface SimulatedDrive {
  trace: Trace;
  truth: Float64Array;
}

/** 1 January 2024, 08:00 UTC. */
const FIRST_DEPARTURE = 1_704_096_000;
const SECONDS_BETWEEN_DEPARTURES = 60;

/** Generates ordinary drives on a network, one at a time. */
export function* simulateDrives(graph: RoadGraph, options: DriveOptions = {}): Generator<SimulatedDrive> {
  const { seed = 1, count = 100 } = options;
  for (let drive = 0; drive < count; drive++) {
    const random = new Random(seed, drive);
    const journey = chooseErrands(graph, ORDINARY_DRIVER, random);
    const trace = record(graph, journey, options, random);
    const departure = FIRST_DEPARTURE + drive * SECONDS_BETWEEN_DEPARTURES;
    yield {
      trace: { ...trace, id: `drive-${drive + 1}`, times: trace.times.map((seconds) => departure + seconds) },
      truth: lineOf(graph, journey.pieces),
    };
  }
}
