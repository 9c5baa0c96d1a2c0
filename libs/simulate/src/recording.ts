import type { Trace } from '@roadweave/core';
import { LocalProjection } from '@roadweave/geom';
import type { RoadGraph } from '@roadweave/roadgraph';
import type { Journey } from './errands.js';
import { type ErrorOptions, GpsError } from './gps-error.js';
import { driveAlong } from './motion.js';
import type { Random } from './random.js';
import { StreetBias } from './street-bias.js';

/** What a receiver records, and how it errs. */
export interface Receiver extends ErrorOptions {
  /** The time between fixes. Default: 5. */
  periodSeconds?: number;
  /** Whether the traces have a heading and a speed column. Default: false. */
  sensors?: boolean;
  /** The usual size of a sideways error that lasts as long as the street does. Default: 0. */
  streetBiasMetres?: number;
}

const HEADING_SIGMA_DEGREES = 12;

/** Drives a route and records it. The trace has no id yet, and its clock starts at 0. */
export function record(graph: RoadGraph, journey: Journey, receiver: Receiver, random: Random): Trace {
  const { periodSeconds = 5, sensors = false, streetBiasMetres } = receiver;
  const { pieces } = journey;
  const ticksPerFix = Math.ceil(periodSeconds);
  const positions = driveAlong(graph, journey, periodSeconds / ticksPerFix, random);
  // The vehicle waits at its destination for the last fix, so the trace covers the whole route.
  const fixCount = Math.ceil((positions.length - 1) / ticksPerFix) + 1;
  const [lons, lats, times] = [0, 1, 2].map(() => new Float64Array(fixCount));
  const [headings, speeds] = [0, 1].map(() => new Float32Array(fixCount));
  const error = new GpsError(receiver, random);
  const bias = streetBiasMetres ? new StreetBias(streetBiasMetres, random) : undefined;
  const lonLat = new Float64Array(2);
  for (let fix = 0; fix < fixCount; fix++) {
    const { piece, metres, metresPerSecond, aside } =
      positions[Math.min(positions.length - 1, fix * ticksPerFix)];
    const bearingDegrees = graph.bearingAt(pieces[piece].edge, metres);
    const offset = error.next(periodSeconds).map((errorMetres, axis) => errorMetres + (aside?.[axis] ?? 0));
    bias?.addTo(offset, bearingDegrees, metresPerSecond * periodSeconds, periodSeconds);
    graph.locate(pieces[piece].edge, metres, lonLat);
    [lons[fix], lats[fix]] = new LocalProjection(lonLat[0], lonLat[1]).toDegrees(offset);
    times[fix] = fix * periodSeconds;
    headings[fix] = (bearingDegrees + HEADING_SIGMA_DEGREES * random.normal() + 360) % 360;
    speeds[fix] = metresPerSecond;
  }
  return { id: '', lons, lats, times, ...(sensors && { headings, speeds }) };
}
