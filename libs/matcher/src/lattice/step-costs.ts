import { norm } from '@roadweave/geom';
import { EdgeFlag, IRREGULAR_FLAGS } from '@roadweave/roadgraph';
import { TOP_METRES_PER_SECOND } from '../fixes/clock.js';
import type { Observation } from '../fixes/observations.js';
import type { Weights } from '../weights.js';
import { T } from '../tune.js';

/**
 * The costs of breaking the map's rules, in nats. They say how much evidence we demand before reporting
 * such a thing, which is a choice and not a property of the drives, so they are not fitted.
 */
export const Penalty = {
  WRONG_WAY: T('ww', 12),
  OFF_LIMITS: T('ol', 8),
  MENDED: 6,
  /** Each metre of any of those three. */
  IRREGULAR_PER_METRE: T('wwm', 0.04),
  FORBIDDEN_TURN: T('ft', 10),
  /** Ending a part, to go off the roads or to start anew elsewhere. */
  LEAVING: T('leave', 25),
  /** A step that follows no road costs this for the root of each metre: a little more than roads usually do. */
  ROADLESS_PER_ROOT_METRE: T('roadless', 0.5),
} as const;

/** The cost of entering an edge, by those of its irregular flags that the edge before it lacked. */
export const ENTRY_PENALTIES = new Float64Array(IRREGULAR_FLAGS + 1).map((_, flags) =>
  (['WRONG_WAY', 'OFF_LIMITS', 'MENDED'] as const).reduce(
    (sum, name) => sum + (flags & EdgeFlag[name] ? Penalty[name] : 0),
    0,
  ),
);

/** A fix is as likely off the roads as on a road that is this far away. */
const OFF_ROAD = { metres: T('offM', 25), noises: T('offN', 4) };
/** The degrees of freedom of the error's Student distribution. */
const TAIL_FREEDOM = T('nu', 3);
/** How long GPS error takes to forget itself, and the share of it that is new at every fix. */
const DRIFT = { seconds: T('tau', 30), freshShare: T('fresh', 0.5) };
/** Time beyond this is spent standing, not making detours. */
const MOST_DETOUR_SECONDS = T('mds', 120);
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
    this.roadless = Penalty.ROADLESS_PER_ROOT_METRE * Math.sqrt(stepMetres);
  }

  /** The cost of a fix that lies on no road. */
  offRoad({ noiseMetres }: Observation): number {
    return this.distance(Math.max(OFF_ROAD.metres, OFF_ROAD.noises * noiseMetres) ** 2);
  }

  turn(rightAngles: number): number {
    return this.weights.junction + this.weights.turn * rightAngles * rightAngles;
  }

  distance(squareMetres: number): number {
    const ratio = squareMetres * this.inverseVariance;
    return this.weights.distance * Math.log(1 + ratio) + this.weights.distanceSquared * TAIL_FREEDOM * ratio;
  }

  offsetChange(squareMetres: number): number {
    return this.weights.offsetChange * Math.log(1 + squareMetres * this.inverseDriftVariance);
  }

  /** @param brisklySeconds - How long the path takes at a brisk pace. */
  overspeed(brisklySeconds: number, availableSeconds: number): number {
    const excess = brisklySeconds / availableSeconds - 1;
    return excess > 0 ? this.weights.overspeed * excess * excess : 0;
  }
}

/** How much faster than a road's limit is still unremarkable. */
const BRISK_EXTRA_KMH = T('brisk', 25);
const BRISK_UNKNOWN_KMH = T('briskU', 150);

/** The seconds that a metre takes at a brisk pace, by the speed stored for an edge. */
export const BRISK_SECONDS_PER_METRE = new Float64Array(256).map(
  (_, speedKmh) => 3.6 / (speedKmh ? speedKmh + BRISK_EXTRA_KMH : BRISK_UNKNOWN_KMH),
);

/** The longest path that can be driven in a time; unlimited if the time is unknown. */
export function mostMetresIn(seconds: number): number {
  return seconds >= 0 ? seconds * TOP_METRES_PER_SECOND : Infinity;
}
