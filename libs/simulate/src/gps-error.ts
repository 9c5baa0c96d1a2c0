import type { Random } from './random.js';

/** How a receiver errs. */
export interface ErrorOptions {
  /** The standard deviation of the error per axis, without bursts and outliers. Default: 5. */
  sigmaMetres?: number;
  /** The share of that variance that is new at every fix; the rest drifts. Default: 0.15. */
  jitterShare?: number;
  /** The share of the time in which reflections, as between tall buildings, multiply the drift. Default: 0. */
  burstShare?: number;
  /** The chance that a fix lands up to some hundreds of metres away. Default: 0. */
  outlierChance?: number;
}

const DRIFT_SECONDS = 25;
const BURST = { seconds: 60, easingSeconds: 5, leastFactor: 2.5, mostFactor: 7 };
const OUTLIER_SIGMA_METRES = 200;

/** A receiver's error from one fix to the next. */
export class GpsError {
  private readonly drift: number[];
  private burstFactor = 1;
  private targetFactor = 1;

  constructor(
    private readonly options: ErrorOptions,
    private readonly random: Random,
  ) {
    this.drift = [random.normal(), random.normal()];
  }

  /** The error east and north, `seconds` after the last. */
  next(seconds: number): number[] {
    const { random, drift } = this;
    const { sigmaMetres = 5, jitterShare = 0.15, burstShare = 0, outlierChance = 0 } = this.options;
    if (random.chance(1 - Math.exp(-seconds / BURST.seconds))) {
      this.targetFactor = random.chance(burstShare) ? random.between(BURST.leastFactor, BURST.mostFactor) : 1;
    }
    this.burstFactor +=
      (this.targetFactor - this.burstFactor) * (1 - Math.exp(-seconds / BURST.easingSeconds));

    const kept = Math.exp(-seconds / DRIFT_SECONDS);
    const driftMetres = sigmaMetres * Math.sqrt(1 - jitterShare) * this.burstFactor;
    const jitterMetres = random.chance(outlierChance)
      ? OUTLIER_SIGMA_METRES
      : sigmaMetres * Math.sqrt(jitterShare);
    return drift.map((value, axis) => {
      drift[axis] = kept * value + Math.sqrt(1 - kept ** 2) * random.normal();
      return driftMetres * drift[axis] + jitterMetres * random.normal();
    });
  }
}
