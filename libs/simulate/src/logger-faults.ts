import type { Trace } from '@roadweave/core';
import { pickFixes } from './excerpts.js';
import type { Random } from './random.js';

/** What goes wrong between a receiver and its file. */
export interface LoggerFaults {
  /** The chance that any one fix is lost. */
  lossChance: number;
  /** Silences, as in tunnels. */
  dropoutsPerHour: number;
  /** Times are cut to a multiple of this; with `NaN` there are none. */
  tickSeconds: number;
}

const DROPOUT_SECONDS = { least: 15, most: 180 };

/** A trace as a faulty logger saves it. Its two ends always stay. */
export function mislog(trace: Trace, faults: LoggerFaults, random: Random): Trace {
  const { times } = trace;
  let silentUntil = -Infinity;
  const kept = [...times.keys()].filter((fix) => {
    if (fix === 0 || fix === times.length - 1) return true;
    if (random.chance((faults.dropoutsPerHour * (times[fix] - times[fix - 1])) / 3600)) {
      silentUntil = times[fix] + random.logBetween(DROPOUT_SECONDS.least, DROPOUT_SECONDS.most);
    }
    return times[fix] > silentUntil && !random.chance(faults.lossChance);
  });
  const logged = pickFixes(trace, kept);
  logged.times = logged.times.map((time) => time - (time % faults.tickSeconds));
  return logged;
}
