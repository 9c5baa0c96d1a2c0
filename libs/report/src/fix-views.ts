import { FIX_STATUSES, type Trace, type TraceMatch } from '@roadweave/core';
import { inDrivingOrder } from '@roadweave/matcher';
import type { FixList, FixView } from '@roadweave/viewer';
import { positionAt } from './positions.js';

/** The fixes that have a position, in driving order. Each view is made when it is asked for. */
export function fixViews(trace: Trace, match: TraceMatch): FixList {
  const { fixes } = match;
  const order = inDrivingOrder(trace);
  const at = (point: number): FixView => {
    const fix = order[point];
    const road = fixes?.roads[fix];
    return {
      row: trace.rows?.[fix] ?? fix + 1,
      position: positionAt(trace.lons[fix], trace.lats[fix]),
      time: Number.isNaN(trace.times[fix]) ? undefined : trace.times[fix],
      status: FIX_STATUSES[match.statuses[fix]],
      part: fixes && fixes.parts[fix] >= 0 ? fixes.parts[fix] : undefined,
      snapped:
        !fixes || road === undefined
          ? undefined
          : {
              position: positionAt(fixes.lons[fix], fixes.lats[fix]),
              road,
              distanceMetres: Math.round(10 * fixes.distancesMetres[fix]) / 10,
              confidence: Math.round(1000 * fixes.confidences[fix]) / 1000,
            },
    };
  };
  return { length: order.length, at };
}
