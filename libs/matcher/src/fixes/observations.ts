import { METRES_PER_DEGREE, metresPerLonDegree, wrapDegrees } from '@roadweave/geom';
import { NO_FACTORS } from '../lattice/factors.js';
import type { Drive, Span } from './drive.js';
import type { FixRule } from './fix-rule.js';
import type { Motion } from './motion.js';
import { thin } from './thinning.js';

/** A kept fix, as the lattice sees it. */
export interface Observation {
  /** Its place in the drive. */
  point: number;
  /** Its smoothed position, in degrees and on the drive's plane. */
  lon: number;
  lat: number;
  eastMetres: number;
  northMetres: number;
  /** By the drive's repaired clock, or `NaN`. */
  seconds: number;
  /** The standard deviation of its error, per axis. */
  noiseMetres: number;
  /** `NaN` unless the receiver gave one that can be trusted. */
  headingDegrees: number;
  admits?: FixRule['admits'];
  /** On the costs of the step that leads here. */
  factors: Float32Array;
  /** Whether an earlier decoding showed that roads explain it and its neighbours. */
  knownOnRoads: boolean;
}

/** Thins a span of a drive to the observations that will be matched. */
export function observe(drive: Drive, motion: Motion, span: Span): Observation[] {
  const { trace, fixes } = drive;
  const { path, sensors, noiseMetres } = motion;
  return withPinned(thin(motion, span), drive, span).map((point) => {
    const rule = drive.rules?.[fixes[point]];
    const lat = trace.lats[fixes[point]];
    const eastShift = path.eastMetres[point] - drive.eastMetres[point];
    return {
      point,
      lon: wrapDegrees(trace.lons[fixes[point]] + (eastShift && eastShift / metresPerLonDegree(lat))),
      lat: lat + (path.northMetres[point] - drive.northMetres[point]) / METRES_PER_DEGREE,
      eastMetres: path.eastMetres[point],
      northMetres: path.northMetres[point],
      seconds: drive.seconds[point],
      noiseMetres: rule?.noiseMetres ?? noiseMetres * sensors.noiseFactor(point),
      headingDegrees: sensors.headingDegrees(point),
      admits: rule?.admits,
      factors: NO_FACTORS,
      knownOnRoads: false,
    };
  });
}

function withPinned(points: number[], { fixes, rules }: Drive, { first, last }: Span): number[] {
  if (!rules) return points;
  const kept = new Set(points);
  for (let point = first; point <= last; point++) if (rules[fixes[point]]?.pinned) kept.add(point);
  return [...kept].sort((a, b) => a - b);
}
