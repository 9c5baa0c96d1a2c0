import { EdgeFlag, IRREGULAR_FLAGS, linkOf, PROFILES, type RoadGraph, reverseOf } from '@roadweave/roadgraph';
import { Factor } from './factors.js';
import type { Habits } from './habits.js';
import type { StepCosts } from './step-costs.js';
import { Penalty } from './penalties.js';

/** How much faster than a road's limit is still unremarkable, and what is so where there is no limit. */
const BRISK = { extraKmh: 25, unknownKmh: 150 };
/** Turning round costs this share where the road ends and leaves no choice. */
const DEAD_END_SHARE = 0.5;

/** What a fleet's habits weigh before a model has learnt to set that: like `minorRoad`, and in nats for each of surprise. */
const HABIT = { rareRoad: 0.7, rareTurn: 0.5 };

/** The cost of entering an edge, by those of its irregular flags that the edge before it lacked. */
const ENTRY_PENALTIES = new Float64Array(IRREGULAR_FLAGS + 1).map((_, flags) =>
  (['WRONG_WAY', 'OFF_LIMITS', 'MENDED'] as const).reduce(
    (sum, name) => sum + (flags & EdgeFlag[name] ? Penalty[name] : 0),
    0,
  ),
);

/** Makes some edges cheaper by a share of the step's cost per metre, and all others dearer; or the reverse. */
export interface Leaning {
  edges: ReadonlySet<number>;
  share: number;
}

/** What the roads and turns of a path cost, whatever the fixes say. */
export class EdgeCosts {
  private readonly briskSecondsBySpeed: Float64Array;
  private readonly edgeFlags: Uint8Array;
  /** Only in training. */
  leaning?: Leaning;

  constructor(
    private readonly graph: RoadGraph,
    private readonly costs: StepCosts,
    private readonly habits?: Habits,
  ) {
    const { motorised } = PROFILES[graph.profile];
    this.edgeFlags = graph.arrays.edgeFlags;
    this.briskSecondsBySpeed = new Float64Array(256).map(
      (_, speedKmh) => 3.6 / (motorised && speedKmh ? speedKmh + BRISK.extraKmh : BRISK.unknownKmh),
    );
  }

  /** No metre of any edge costs less. */
  get leastPerMetre(): number {
    return this.costs.perMetre * (1 - Math.abs(this.leaning?.share ?? 0));
  }

  perMetre(edge: number): number {
    const { habits, leaning } = this;
    const { weights, factors, perMetre } = this.costs;
    const flags = this.edgeFlags[edge];
    let surcharge =
      factors[Factor.minorRoad] * weights.minorRoad * this.graph.arrays.linkReluctance[linkOf(edge)] +
      (flags & EdgeFlag.ONE_WAY ? 0 : factors[Factor.twoWayRoad] * weights.twoWayRoad);
    if (habits) surcharge += factors[Factor.rareRoad] * HABIT.rareRoad * habits.roadRarity(edge);
    if (leaning) surcharge += leaning.edges.has(edge) ? -leaning.share : leaning.share;
    return perMetre * (1 + surcharge) + (flags & IRREGULAR_FLAGS ? Penalty.IRREGULAR_PER_METRE : 0);
  }

  briskSecondsPerMetre(edge: number): number {
    return this.briskSecondsBySpeed[this.graph.arrays.edgeSpeedKmh[edge]];
  }

  start(edge: number): number {
    return ENTRY_PENALTIES[this.edgeFlags[edge] & IRREGULAR_FLAGS];
  }

  entry(edge: number, nextEdge: number): number {
    return ENTRY_PENALTIES[this.edgeFlags[nextEdge] & ~this.edgeFlags[edge] & IRREGULAR_FLAGS];
  }

  uTurn(isDeadEnd: boolean): number {
    const { weights, factors } = this.costs;
    return factors[Factor.uTurn] * weights.uTurn * (isDeadEnd ? DEAD_END_SHARE : 1);
  }

  /** @param exitCount - Of the node between the two, the way back included. */
  turn(edge: number, nextEdge: number, exitCount: number): number {
    const entry = this.entry(edge, nextEdge);
    if (nextEdge === reverseOf(edge)) return entry + this.uTurn(exitCount === 1);
    if (exitCount <= 2) return entry;
    const { weights, factors } = this.costs;
    const rightAngles = this.graph.rightAnglesBetween(edge, nextEdge);
    const surprise = this.habits?.turnSurprise(edge, nextEdge) ?? 0;
    return (
      entry +
      factors[Factor.junction] * weights.junction +
      factors[Factor.turn] * weights.turn * rightAngles * rightAngles +
      factors[Factor.rareTurn] * HABIT.rareTurn * surprise
    );
  }
}
