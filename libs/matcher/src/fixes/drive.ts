import type { Trace } from '@roadweave/core';
import { type Clock, repairClock } from './clock.js';
import { inDrivingOrder } from './driving-order.js';
import type { FixRules } from './fix-rule.js';
import { findSpikes } from './leaps.js';
import { unroll, type UnrolledPath } from './unrolled-path.js';

/** A trace's usable fixes in driving order. A place in this order is called a *point*. */
export interface Drive extends UnrolledPath, Clock {
  trace: Trace;
  /** For each point, its fix in the trace. */
  fixes: Uint32Array;
  /** The fixes that were left out for lying impossibly far from their neighbours. */
  spikes: number[];
  rules?: FixRules;
}

/** Points of a drive, from `first` to `last` inclusive. */
export interface Span {
  first: number;
  last: number;
}

/** Orders a trace's fixes, repairs its clock and sets aside its wildest fixes. */
export function readDrive(trace: Trace): Drive {
  const whole = driveThrough(trace, inDrivingOrder(trace));
  const spikes = findSpikes(whole);
  if (spikes.size === 0) return whole;
  const others = whole.fixes.filter((_, point) => !spikes.has(point));
  return driveThrough(
    trace,
    others,
    Array.from(spikes, (point) => whole.fixes[point]),
  );
}

function driveThrough(trace: Trace, fixes: Uint32Array, spikes: number[] = []): Drive {
  const path = unroll(trace, fixes);
  const { seconds, periodSeconds, slackSeconds } = repairClock(trace.times, fixes, path);
  return {
    trace,
    fixes,
    eastMetres: path.eastMetres,
    northMetres: path.northMetres,
    seconds,
    periodSeconds,
    slackSeconds,
    spikes,
    rules: undefined,
  };
}

/** A point's own time stamp, in Unix seconds. */
export function timeOf({ trace, fixes }: Drive, point: number): number {
  return trace.times[fixes[point]];
}
