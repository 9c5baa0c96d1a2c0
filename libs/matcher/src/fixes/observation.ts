import { NO_FACTORS } from '../lattice/factors.js';
import { TRAVEL_MODES } from '../travel-modes.js';
import type { FixRule } from './drive.js';

/** A speed that is too high to be held against any road. */
export const UNKNOWN_KMH = 1000;

/** A kept fix, as the lattice sees it. It is a class so that all have one shape, which keeps the search's code fast. */
export class Observation {
  /** Its place in the drive. */
  point = 0;
  /** Its smoothed position, in degrees and on the drive's plane. */
  lon = NaN;
  lat = NaN;
  eastMetres = NaN;
  northMetres = NaN;
  /** By the drive's repaired clock, or `NaN`. */
  seconds = NaN;
  /** The steps from fix to fix since the last observation. */
  periods = 1;
  /** The standard deviation of its error, per axis. */
  noiseMetres = NaN;
  /** `NaN` unless the receiver gave one that can be trusted. */
  headingDegrees = NaN;
  /** Whether a long silence comes before it. Only live matching decodes across one. */
  startsTrip = false;
  /** How the traveller moves here. */
  mode = TRAVEL_MODES.car;
  /** Whether it keeps up a speed here that only a ferry's edges allow it. */
  isTooFast = false;
  /** Its speed since the last observation, in whole km/h, if the fixes are dense enough to tell; else `UNKNOWN_KMH`. */
  speedKmh = UNKNOWN_KMH;
  /** Whether it has just stood for a while, in the midst of brisk driving. */
  hasHalted = false;
  admits: FixRule['admits'] = undefined;
  /** On the costs of the step that leads here. */
  factors: Float32Array = NO_FACTORS;
  /** What a model adds to that step's cost for each of a path's features. */
  pathWeights: Float32Array | undefined = undefined;
  /** Whether an earlier decoding showed that roads explain it and its neighbours. */
  knownOnRoads = false;
  /** In a live session: its fix's number and own stamp, and whether a leap or a silence hides the way from the last observation. */
  live?: { number: number; time: number; followsOutage: boolean } = undefined;

  with(changes: Partial<Observation>): this {
    return Object.assign(new Observation(), this, changes);
  }
}
