import { norm, RADIANS_PER_DEGREE } from '@roadweave/geom';
import { Factor, NO_FACTORS } from './factors.js';
import { Penalty } from './penalties.js';
import type { Observation } from '../fixes/observation.js';
import { WEIGHTS } from '../weights.js';
import { type FactorScaling, kindOfStep, type Slopes, SparseFactors } from './sparse-factors.js';

/** The degrees of freedom of the error's Student distribution. */
const TAIL_FREEDOM = 3;
/** How long GPS error takes to forget itself, and the share of it that is new at every fix. */
const DRIFT = { seconds: 30, freshShare: 0.3 };
/** Time beyond this is spent standing, not making detours. */
const MOST_DETOUR_SECONDS = 120;
/** How far apart a town's junctions lie, at what share of them a route turns, and its length over the straight line. */
const TOWN = { blockMetres: 100, turnShare: 0.2, detourRatio: 1.5 };
/** What a fleet's habits weigh before a model has learnt to set that: like `minorRoad`, and in nats for each of surprise. */
const HABIT = { rareRoad: 0.7, rareTurn: 0.5 };
/**
 * The longer a step takes, the dearer it is to skip its fix and the way there. Between half a minute and two, only a
 * share of the time counts: fixes still stray among tall buildings, and there is little time for a visit of their own.
 */
const OUTLIER_SECONDS = { slowFrom: 30, slowTo: 120, slowShare: 0.25, most: 300 };
/** Stands in for the clock where there is none. */
const USUAL_METRES_PER_SECOND = 10;

/** Fixes without times that lie further apart than thinning leaves them are waypoints. */
const LEAST_WAYPOINT_STEP_METRES = 100;

/** Noise makes a step look longer than it was, as if it had taken this much more time for each metre of noise. */
const SLACK_SECONDS_PER_NOISE_METRE = 0.2;

/** The most time that a step can have taken; infinite without a clock. */
export const availableSeconds = (from: Observation, to: Observation, slackSeconds: number): number =>
  to.seconds + slackSeconds + SLACK_SECONDS_PER_NOISE_METRE * to.noiseMetres - from.seconds || Infinity;

export const metresApart = (a: Observation, b: Observation): number =>
  norm(b.eastMetres - a.eastMetres, b.northMetres - a.northMetres);

/** By the clock or, without one, by the distance. */
export function secondsOfStep(from: Observation, to: Observation): number {
  const clocked = to.seconds - from.seconds;
  return clocked >= 0 ? clocked : metresApart(from, to) / USUAL_METRES_PER_SECOND;
}

function outlierSecondsOf(seconds: number): number {
  const { slowFrom, slowTo, slowShare, most } = OUTLIER_SECONDS;
  return Math.min(most, seconds) - (1 - slowShare) * Math.max(0, Math.min(slowTo, seconds) - slowFrom);
}

/** Turns the weights into the costs of the step that leads to one observation. */
export class StepCosts {
  /** The cost of each metre of a path, on the best kind of road. */
  perMetre = NaN;
  /** About what each metre costs in a town, with its junctions, and on roads that a fleet does not take. */
  townPerMetre = NaN;
  /** The cost of this step for a vehicle that is on no road. */
  roadless = NaN;
  /** The cost of ignoring the observation. */
  outlier = NaN;

  /** The cost of turning round. */
  uTurn = NaN;
  /** Whether the step sets out from a place that somebody chose, where turning round is as natural as at a dead end. */
  turnsAtWaypoint = false;
  speedKmh = NaN;
  /** On a road without a limit that binds the traveller. */
  briskSecondsPerMetre = NaN;

  /** Each weight times its factor. The search reads them for every edge. */
  minorRoad = NaN;
  twoWayRoad = NaN;
  junction = NaN;
  turn = NaN;
  crossing = NaN;
  turnOff = NaN;
  classChange = NaN;
  bend = NaN;
  rareRoad = NaN;
  rareTurn = NaN;
  /** What `kindOfStep` makes of the step. */
  kind = -1;
  private distanceTail = NaN;
  private distanceSquared = NaN;
  private offsetChangeWeight = NaN;

  /** Those of the step's kind, times the observation's own. */
  factors: Float32Array = NO_FACTORS;
  private readonly product = NO_FACTORS.slice();
  private readonly sparseFactors: SparseFactors;

  private inverseVariance = NaN;
  private inverseDriftVariance = NaN;

  constructor(
    slopes: Slopes,
    scaling?: FactorScaling,
    private readonly hasHabits = false,
  ) {
    this.sparseFactors = new SparseFactors(slopes, scaling);
  }

  prepare(previous: Observation, current: Observation): void {
    const { noiseMetres } = current;
    const stepMetres = metresApart(previous, current);
    const seconds = secondsOfStep(previous, current);
    const stepSeconds = Math.min(MOST_DETOUR_SECONDS, seconds);
    const forgotten = stepSeconds / (stepSeconds + DRIFT.seconds);
    this.setFactors(kindOfStep(current, stepMetres, seconds), current.factors);

    const { factors } = this;
    this.inverseVariance = 1 / (TAIL_FREEDOM * (noiseMetres * factors[Factor.noise]) ** 2);
    this.inverseDriftVariance =
      factors[Factor.drift] ** -2 /
      (TAIL_FREEDOM * noiseMetres * previous.noiseMetres * (DRIFT.freshShare + 2 * forgotten));
    this.perMetre =
      factors[Factor.detour] /
      (WEIGHTS.detourMetres +
        WEIGHTS.detourPerStepMetre * stepMetres +
        WEIGHTS.detourPerSecond * stepSeconds +
        WEIGHTS.detourPerNoiseMetre * noiseMetres);
    this.uTurn = factors[Factor.uTurn] * WEIGHTS.uTurn * current.mode.uTurnFactor;
    this.turnsAtWaypoint = Number.isNaN(current.seconds) && stepMetres > LEAST_WAYPOINT_STEP_METRES;
    this.speedKmh = current.speedKmh;
    this.briskSecondsPerMetre = 3.6 / current.mode.briskKmh;
    this.outlier =
      factors[Factor.outlier] * (WEIGHTS.outlier + WEIGHTS.outlierPerSecond * outlierSecondsOf(seconds));
    this.roadless =
      current.mode.roadlessCostPerRootMetre *
      Math.sqrt(stepMetres) *
      (current.knownOnRoads ? Penalty.ROADLESS_FACTOR_ON_ROADS : 1);
    const junctionsPerMetre =
      (this.junction + this.crossing + TOWN.turnShare * this.turnOff) / TOWN.blockMetres;
    const rarestPerMetre = this.hasHabits ? this.perMetre * this.rareRoad : 0;
    this.townPerMetre = this.perMetre + junctionsPerMetre + rarestPerMetre;
    // What makes a sparse step dearer on any road is no reason to leave the roads.
    this.roadless += stepMetres * Math.max(0, junctionsPerMetre - WEIGHTS.junction / TOWN.blockMetres);
    // Nor is it that the fleet never took this road: no road at all is rarer still.
    this.roadless += stepMetres * TOWN.detourRatio * rarestPerMetre;
  }

  private setFactors(kind: number, own: Float32Array): void {
    const { product } = this;
    if (kind === this.kind && own === NO_FACTORS && this.factors !== product) return;
    let factors = this.sparseFactors.of(kind);
    if (own !== NO_FACTORS) {
      for (let at = 0; at < product.length; at++) product[at] = factors[at] * own[at];
      factors = product;
    }
    this.kind = kind;
    this.factors = factors;
    this.minorRoad = factors[Factor.minorRoad] * WEIGHTS.minorRoad;
    this.twoWayRoad = factors[Factor.twoWayRoad] * WEIGHTS.twoWayRoad;
    this.junction = factors[Factor.junction] * WEIGHTS.junction;
    this.turn = factors[Factor.turn] * WEIGHTS.turn;
    this.crossing = factors[Factor.crossing] * WEIGHTS.crossing;
    this.turnOff = factors[Factor.turnOff] * WEIGHTS.turnOff;
    this.classChange = factors[Factor.classChange] * WEIGHTS.classChange;
    this.bend = factors[Factor.bend] * WEIGHTS.bend;
    this.rareRoad = factors[Factor.rareRoad] * HABIT.rareRoad;
    this.rareTurn = factors[Factor.rareTurn] * HABIT.rareTurn;
    this.distanceTail = factors[Factor.distance] * ((TAIL_FREEDOM + 1) / 2);
    this.distanceSquared = factors[Factor.distanceSquared] * WEIGHTS.distanceSquared * TAIL_FREEDOM;
    this.offsetChangeWeight = factors[Factor.offsetChange] * WEIGHTS.offsetChange;
  }

  /** The cost of a fix that lies on no road. */
  offRoad({ noiseMetres, mode: { offRoad } }: Observation): number {
    return this.distance(Math.max(offRoad.metres, offRoad.noises * noiseMetres) ** 2);
  }

  distance(squareMetres: number): number {
    const ratio = squareMetres * this.inverseVariance;
    return this.distanceTail * Math.log(1 + ratio) + this.distanceSquared * ratio;
  }

  heading(degreesOff: number): number {
    return WEIGHTS.heading * (1 - Math.cos(degreesOff * RADIANS_PER_DEGREE));
  }

  /** A path shorter than the straight line has been credited too much, and gives that back with interest. */
  shortfall(metres: number): number {
    return metres > 0 ? metres * this.perMetre * (1 + WEIGHTS.shortfall) : 0;
  }

  offsetChange(squareMetres: number): number {
    return this.offsetChangeWeight * Math.log(1 + squareMetres * this.inverseDriftVariance);
  }

  /** @param briskSeconds - How long the path takes at a brisk pace. */
  overspeed(briskSeconds: number, availableSeconds: number): number {
    const excess = briskSeconds / availableSeconds - 1;
    return excess > 0 ? WEIGHTS.overspeed * excess * excess : 0;
  }
}

/** Whether a route between two observations could be more than a guess. */
export function canBridge(from: Observation, to: Observation): boolean {
  return !to.startsTrip && metresApart(from, to) <= to.mode.longestStepMetres;
}
