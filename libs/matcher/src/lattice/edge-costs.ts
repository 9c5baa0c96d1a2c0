import { EdgeFlag, IRREGULAR_FLAGS, linkOf, PROFILES, type RoadGraph, reverseOf } from '@roadweave/roadgraph';
import { FERRY_METRES_PER_SECOND } from '../travel-modes.js';
import type { StepCosts } from './step-costs.js';
import { Penalty } from './penalties.js';

/** How much faster than a road's limit is still unremarkable. */
const BRISK_EXTRA_KMH = 25;
/**
 * Drivers prefer a motorway for its speed. For one who does less than these shares of its limit, it is in part, and then
 * in full, no better than a street of this reluctance.
 */
const MOTORWAY = { leastKmh: 80, usualShare: 0.7, slowShare: 0.5, slowReluctance: 0.5 };
/** A train cannot take a switch at a sharper angle than this without stopping and reversing. */
const SHARPEST_SWITCH_RIGHT_ANGLES = 0.7;
/** A bend is taken over this much more than its own length. */
const BEND_LEAD_METRES = 40;
/** Turning round costs this share where the road ends and leaves no choice. */
const DEAD_END_SHARE = 0.5;
/** And this share, if the step is so slow that there was time for it. */
const MANOEUVRE = { kmh: 8, share: 0.15 };

/** The cost of entering an edge, by those of its irregular flags that the edge before it lacked. */
const ENTRY_PENALTIES = new Float64Array(IRREGULAR_FLAGS + 1).map((_, flags) =>
  (['WRONG_WAY', 'OFF_LIMITS', 'MENDED'] as const).reduce(
    (sum, name) => sum + (flags & EdgeFlag[name] ? Penalty[name] : 0),
    0,
  ),
);

/** Which roads and turns one fleet prefers. Both are 0 for its usual choice, and never negative. */
export interface Habits {
  /** How seldom an edge is driven, from 0 to 1. */
  roadRarity(edge: number): number;
  /** How surprising a turn is, in nats. */
  turnSurprise(edge: number, nextEdge: number): number;
}

/** What the roads and turns of a path cost, whatever the fixes say. */
export class EdgeCosts {
  private readonly briskSecondsBySpeed: Float64Array;
  private readonly edgeFlags: Uint8Array;
  private readonly edgeSpeedKmh: Uint8Array;
  private readonly linkReluctance: Float32Array;
  private readonly onRails: boolean;

  constructor(
    private readonly graph: RoadGraph,
    private readonly costs: StepCosts,
    private readonly habits?: Habits,
  ) {
    const { motorised, onRails } = PROFILES[graph.profile];
    this.onRails = onRails;
    this.edgeFlags = graph.arrays.edgeFlags;
    this.edgeSpeedKmh = graph.arrays.edgeSpeedKmh;
    this.linkReluctance = graph.arrays.linkReluctance;
    this.briskSecondsBySpeed = new Float64Array(256).map((_, speedKmh) =>
      motorised && speedKmh ? 3.6 / (speedKmh + BRISK_EXTRA_KMH) : 0,
    );
  }

  perMetre(edge: number): number {
    const { costs } = this;
    const flags = this.edgeFlags[edge];
    let reluctance = this.linkReluctance[linkOf(edge)];
    if (costs.speedKmh < MOTORWAY.usualShare * this.edgeSpeedKmh[edge]) {
      reluctance = Math.max(reluctance, this.slowReluctance(edge));
    }
    let surcharge = costs.minorRoad * reluctance + (flags & EdgeFlag.ONE_WAY ? 0 : costs.twoWayRoad);
    if (costs.bend > 0) surcharge += costs.bend * this.bendOf(edge);
    if (this.habits) surcharge += costs.rareRoad * this.habits.roadRarity(edge);
    return costs.perMetre * (1 + surcharge) + (flags & IRREGULAR_FLAGS ? Penalty.IRREGULAR_PER_METRE : 0);
  }

  /** In right angles for each 100 m. */
  private bendOf(edge: number): number {
    const rightAngles = this.graph.rightAnglesBetween(edge, edge);
    return (100 * rightAngles) / (this.graph.edgeMetres(edge) + BEND_LEAD_METRES);
  }

  private slowReluctance(edge: number): number {
    const { usualShare, slowShare, slowReluctance } = MOTORWAY;
    const slowness = (usualShare - this.costs.speedKmh / this.edgeSpeedKmh[edge]) / (usualShare - slowShare);
    return this.isMotorway(edge) ? slowReluctance * Math.min(1, slowness) : 0;
  }

  isMotorway(edge: number): boolean {
    return (
      this.edgeSpeedKmh[edge] >= MOTORWAY.leastKmh &&
      (this.edgeFlags[edge] & EdgeFlag.ONE_WAY) !== 0 &&
      !this.onRails
    );
  }

  briskSecondsPerMetre(edge: number): number {
    if (this.edgeFlags[edge] & EdgeFlag.FERRY) return 1 / FERRY_METRES_PER_SECOND;
    return this.briskSecondsBySpeed[this.edgeSpeedKmh[edge]] || this.costs.briskSecondsPerMetre;
  }

  start(edge: number): number {
    return ENTRY_PENALTIES[this.edgeFlags[edge] & IRREGULAR_FLAGS];
  }

  entry(edge: number, nextEdge: number): number {
    return ENTRY_PENALTIES[this.edgeFlags[nextEdge] & ~this.edgeFlags[edge] & IRREGULAR_FLAGS];
  }

  uTurn(isDeadEnd: boolean): number {
    const { uTurn, speedKmh } = this.costs;
    if (!isDeadEnd) return uTurn;
    return uTurn * (speedKmh < MANOEUVRE.kmh ? MANOEUVRE.share : DEAD_END_SHARE);
  }

  /** @param exitCount - Of the node between the two, the way back included. */
  turn(edge: number, nextEdge: number, exitCount: number): number {
    const entry = this.entry(edge, nextEdge);
    if (nextEdge === reverseOf(edge)) return entry + this.uTurn(exitCount === 1);
    if (exitCount <= 2) return entry;
    const { costs, habits } = this;
    const rightAngles = this.graph.rightAnglesBetween(edge, nextEdge);
    if (this.onRails && rightAngles > SHARPEST_SWITCH_RIGHT_ANGLES) return entry + 2 * costs.uTurn;
    const cost =
      entry +
      costs.junction +
      (costs.turnOff + costs.turn * rightAngles) * rightAngles +
      (exitCount > 3 ? costs.crossing : 0) +
      costs.classChange * Math.abs(this.linkReluctance[linkOf(nextEdge)] - this.linkReluctance[linkOf(edge)]);
    return habits ? cost + costs.rareTurn * habits.turnSurprise(edge, nextEdge) : cost;
  }
}
