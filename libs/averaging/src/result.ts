import type { PlanarLine } from '@roadweave/geom';

/** A pass that had no say in an average. */
export interface Rejection {
  /** Its index among the passes. */
  pass: number;
  /** An `outlier` lies far from the line or does not run along it; a `stationary` pass goes nowhere. */
  reason: 'outlier' | 'stationary';
}

/** The line of a road, in the unit of its passes. Only the robust method rejects passes and measures spreads. */
export interface Average {
  /** Two vertices or more. */
  line: PlanarLine;
  rejected: Rejection[];
  /** Around each vertex, the standard deviation of the passes across the line. */
  spreads?: Float64Array;
}
