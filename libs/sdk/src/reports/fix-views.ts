import { FIX_STATUSES, type Trace, type TraceMatch } from '@roadweave/core';
import { inDrivingOrder } from '@roadweave/matcher';
import type { FixView } from '@roadweave/viewer';
import { positionAt } from './positions.js';

/** The fixes that have a position, in driving order. */
export function fixViews(trace: Trace, match: TraceMatch): FixView[] {
  const { fixes } = match;
  return Array.from(inDrivingOrder(trace), (fix) => {
    const road = fixes?.roads[fix];
    return {
      row: trace.rows?.[fix] ?? fix + 1,
      position: positionAt(trace.lons[fix], trace.lats[fix]),
      time: Number.isNaN(trace.times[fix]) ? undefined : trace.times[fix],
      status: FIX_STATUSES[match.statuses[fix]],
      snapped:
        !fixes || road === undefined
          ? undefined
          : {
              part: fixes.parts[fix],
              position: positionAt(fixes.lons[fix], fixes.lats[fix]),
              road,
              distanceMetres: Math.round(10 * fixes.distancesMetres[fix]) / 10,
            },
    };
  });
}
