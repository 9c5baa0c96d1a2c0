import { norm, RADIANS_PER_DEGREE } from '@roadweave/geom';
import { Penalty } from './penalties.js';
import type { Observation } from '../fixes/observations.js';
import type { Weights } from '../weights.js';

/** A fix is as likely off the roads as on a road that is this far away. */
const OFF_ROAD = { metres: 25, noises: 4 };
/** The degrees of freedom of the error's Student distribution. */
const TAIL_FREEDOM = 3;
/** How long GPS error takes to forget itself, and the share of it that is new at every fix. */
const DRIFT = { seconds: 30, freshShare: 0.3 };
/** Time beyond this is spent standing, not making detours. */
const MOST_DETOUR_SECONDS = 120;
/** Stands in for the clock where there is none. */
const USUAL_METRES_PER_SECOND = 10;

export const metresApart = (a: Observation, b: Observation): number =>
  norm(b.eastMetres - a.eastMetres, b.northMetres - a.northMetres);

/** Turns the weights into the costs of the step that leads to one observation. */
export class StepCosts {
  /** The cost of each metre of a path, on the best kind of road. */
  perMetre = NaN;
  /** The cost of this step for a vehicle that is on no road. */
  roadless = NaN;
  /** The cost of ignoring the observation. */
  outlier = NaN;

  private inverseVariance = NaN;
  private inverseDriftVariance = NaN;

  constructor(readonly weights: Readonly<Weights>) {}

  prepare(previous: Observation, current: Observation): void {
    const { weights } = this;
    const { noiseMetres } = current;
    const stepMetres = metresApart(previous, current);
    const clocked = current.seconds - previous.seconds;
    const stepSeconds = Math.min(
      MOST_DETOUR_SECONDS,
      clocked >= 0 ? clocked : stepMetres / USUAL_METRES_PER_SECOND,
    );
    const forgotten = stepSeconds / (stepSeconds + DRIFT.seconds);

    this.inverseVariance = 1 / (TAIL_FREEDOM * noiseMetres * noiseMetres);
    this.inverseDriftVariance =
      1 / (TAIL_FREEDOM * noiseMetres * previous.noiseMetres * (DRIFT.freshShare + 2 * forgotten));
    this.perMetre =
      1 /
      (weights.detourMetres +
        weights.detourPerStepMetre * stepMetres +
        weights.detourPerSecond * stepSeconds +
        weights.detourPerNoiseMetre * noiseMetres);
    this.outlier = weights.outlier + weights.outlierPerSecond * stepSeconds;
    this.roadless = Penalty.ROADLESS_PER_ROOT_METRE * Math.sqrt(stepMetres);
  }

  /** The cost of a fix that lies on no road. */
  offRoad({ noiseMetres }: Observation): number {
    return this.distance(Math.max(OFF_ROAD.metres, OFF_ROAD.noises * noiseMetres) ** 2);
  }

  distance(squareMetres: number): number {
    const ratio = squareMetres * this.inverseVariance;
    return (
      ((TAIL_FREEDOM + 1) / 2) * Math.log(1 + ratio) + this.weights.distanceSquared * TAIL_FREEDOM * ratio
    );
  }

  heading(degreesOff: number): number {
    return this.weights.heading * (1 - Math.cos(degreesOff * RADIANS_PER_DEGREE));
  }

  /** A path shorter than the straight line has been credited too much, and gives that back with interest. */
  shortfall(metres: number): number {
    return metres > 0 ? metres * this.perMetre * (1 + this.weights.shortfall) : 0;
  }

  offsetChange(squareMetres: number): number {
    return this.weights.offsetChange * Math.log(1 + squareMetres * this.inverseDriftVariance);
  }

  /** @param briskSeconds - How long the path takes at a brisk pace. */
  overspeed(briskSeconds: number, availableSeconds: number): number {
    const excess = briskSeconds / availableSeconds - 1;
    return excess > 0 ? this.weights.overspeed * excess * excess : 0;
  }
}
