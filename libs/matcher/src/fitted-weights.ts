// Written by "npm run fit"; do not edit.
import type { Weights } from './weights.js';

/** The weights of `hmm`, fitted on simulated drives. */
export const FITTED_WEIGHTS: Readonly<Weights> = {
  distanceSquared: 0.02,
  offsetChange: 1,
  heading: 3,
  detourMetres: 10,
  detourPerStepMetre: 0.03,
  detourPerSecond: 0.3,
  detourPerNoiseMetre: 0.5,
  shortfall: 0.5,
  minorRoad: 0.6,
  twoWayRoad: 0.03,
  overspeed: 4,
  junction: 0.15,
  turn: 1.5,
  uTurn: 10,
  outlier: 10,
  outlierPerSecond: 0.4,
};
