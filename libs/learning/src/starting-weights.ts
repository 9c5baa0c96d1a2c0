import type { Weights } from '@roadweave/matcher';

/** Round figures of a plausible size, from which the fit sets out. */
export const STARTING_WEIGHTS: Readonly<Weights> = {
  distanceSquared: 0.02,
  offsetChange: 1,
  heading: 3,
  detourMetres: 10,
  detourPerStepMetre: 0.03,
  detourPerSecond: 0.3,
  detourPerNoiseMetre: 0.5,
  shortfall: 1,
  minorRoad: 0.3,
  twoWayRoad: 0.03,
  overspeed: 4,
  junction: 0.15,
  turn: 1.5,
  uTurn: 10,
  outlier: 10,
  outlierPerSecond: 0.4,
};
