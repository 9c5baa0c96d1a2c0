/** What each feature of a route costs, in nats. All are positive. `docs/matching.md` gives the formulas. */
export interface Weights {
  /** A fix's squared distance from its road. The heavy-tailed term beside it is fixed, and sets the scale. */
  distanceSquared: number;
  /** A change in the offset from fix to road; GPS error drifts slowly. */
  offsetChange: number;
  /** A road that does not run the way the receiver's heading says. */
  heading: number;

  /** A path's detour beyond the straight line costs one nat for this many metres, plus the three shares below. */
  detourMetres: number;
  detourPerStepMetre: number;
  detourPerSecond: number;
  detourPerNoiseMetre: number;
  /** A path shorter than the straight line, relative to a detour. */
  shortfall: number;
  /** Each metre on a road that through traffic avoids, relative to a metre of detour. */
  minorRoad: number;
  /** Each metre on a two-way road, likewise; one-ways are more often the main roads. */
  twoWayRoad: number;
  /** Driving faster than the roads allow. */
  overspeed: number;

  /** Passing a junction, and turning at one by a right angle. */
  junction: number;
  turn: number;
  uTurn: number;
  /** Ignoring a fix, and each second since the fix before it: in a sparse trace a lone fix is often a real turn-off. */
  outlier: number;
  outlierPerSecond: number;
}
