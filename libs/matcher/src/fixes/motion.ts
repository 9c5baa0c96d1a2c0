import type { Drive } from './drive.js';
import { estimateRoughnessMetres, jitterMetresOf, smooth } from './jitter.js';
import { Sensors } from './sensors.js';
import type { UnrolledPath } from './unrolled-path.js';

/** What a drive's fixes say about its motion, before any road is looked at. */
export interface Motion {
  /** Smoothed, if the fixes jitter. */
  path: UnrolledPath;
  seconds: Float64Array;
  sensors: Sensors;
  /** The error that is assumed for the path, as a standard deviation per axis. */
  noiseMetres: number;
  roughnessMetres: number;
}

/** Even a perfect receiver is off the centre line by its lane, and the map is off too. */
const LEAST_NOISE_METRES = 5;
export const MOST_NOISE_METRES = 80;
/** What is left of the jitter after smoothing, with a margin for the drift that usually comes with it. */
const SMOOTHED_JITTER_SHARE = 0.7;

export function readMotion(drive: Drive): Motion {
  const roughnessMetres = estimateRoughnessMetres(drive);
  const jitterMetres = jitterMetresOf(drive, roughnessMetres);
  return {
    path: smooth(drive, jitterMetres),
    seconds: drive.seconds,
    sensors: new Sensors(drive),
    noiseMetres: Math.min(
      MOST_NOISE_METRES,
      Math.max(LEAST_NOISE_METRES, SMOOTHED_JITTER_SHARE * jitterMetres),
    ),
    roughnessMetres,
  };
}
