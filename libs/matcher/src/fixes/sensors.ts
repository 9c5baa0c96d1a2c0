import { median, RADIANS_PER_DEGREE } from '@roadweave/geom';
import type { Drive } from './drive.js';
import { sample } from './sample.js';
import { metresBetween } from './unrolled-path.js';

/** Limits on how far a fix's stated accuracy may move its noise from the trace's. */
const NOISE_FACTOR = { least: 0.7, most: 10 };
const STANDING_METRES_PER_SECOND = 0.5;
/** A receiver's heading is only good above walking pace. */
const HEADING_METRES_PER_SECOND = 2.5;
/** The shortest step whose direction and speed say more about the vehicle than about the noise. */
const TELLING_STEP_METRES = 8;
/** The median cosine between headings and steps below which the column holds something else. */
const LEAST_HEADING_AGREEMENT = 0.6;

/**
 * What a trace's optional columns say about each point. Loggers fill these with zeros, other units or
 * placeholders, so each counts only as far as it agrees with the positions.
 */
export class Sensors {
  private readonly usualAccuracy: number;
  private readonly metresPerSecondPerUnit: number;
  private readonly headingsAgree: boolean;

  constructor(private readonly drive: Drive) {
    const { fixes, seconds, eastMetres, northMetres } = drive;
    const { accuracies, speeds, headings } = drive.trace;
    const overSteps = (measure: (point: number, metres: number) => number): number =>
      median(
        sample(1, fixes.length, (point) => {
          const metres = metresBetween(drive, point - 1, point);
          return metres < TELLING_STEP_METRES ? NaN : measure(point, metres);
        }),
      );

    this.usualAccuracy = accuracies
      ? median(sample(0, fixes.length, (point) => accuracies[fixes[point]] || NaN))
      : NaN;
    const unitsPerMetrePerSecond = speeds
      ? overSteps((point, metres) => (speeds[fixes[point]] * (seconds[point] - seconds[point - 1])) / metres)
      : NaN;
    this.metresPerSecondPerUnit = unitsPerMetrePerSecond > 0 ? 1 / unitsPerMetrePerSecond : NaN;
    this.headingsAgree =
      headings !== undefined &&
      sample(1, fixes.length, (point) => Math.abs(headings[fixes[point]] - headings[fixes[0]])).some(
        Boolean,
      ) &&
      LEAST_HEADING_AGREEMENT <
        overSteps((point, metres) => {
          const radians = headings[fixes[point]] * RADIANS_PER_DEGREE;
          const east = eastMetres[point] - eastMetres[point - 1];
          return (
            (east * Math.sin(radians) + (northMetres[point] - northMetres[point - 1]) * Math.cos(radians)) /
            metres
          );
        });
  }

  /** How many times noisier than the trace's usual fix this one is. */
  noiseFactor(point: number): number {
    const factor = this.read(this.drive.trace.accuracies, point) / this.usualAccuracy;
    return factor > 0 ? Math.min(NOISE_FACTOR.most, Math.max(NOISE_FACTOR.least, factor)) : 1;
  }

  saysStanding(point: number): boolean {
    const speed = this.metresPerSecond(point);
    return speed >= 0 && speed < STANDING_METRES_PER_SECOND;
  }

  /** The vehicle's heading, or `NaN` where it cannot be trusted. */
  headingDegrees(point: number): number {
    if (!this.headingsAgree) return NaN;
    const { drive } = this;
    const degrees = this.read(drive.trace.headings, point);
    const from = Math.max(0, point - 1);
    const stated = this.metresPerSecond(point);
    const speed =
      stated >= 0
        ? stated
        : metresBetween(drive, from, from + 1) / (drive.seconds[from + 1] - drive.seconds[from]);
    // Receivers write 0 or -1 for "unknown".
    return degrees > 0 && degrees <= 360 && !(speed < HEADING_METRES_PER_SECOND) ? degrees : NaN;
  }

  private metresPerSecond(point: number): number {
    return this.read(this.drive.trace.speeds, point) * this.metresPerSecondPerUnit;
  }

  private read(column: Float32Array | undefined, point: number): number {
    return column ? column[this.drive.fixes[point]] : NaN;
  }
}
