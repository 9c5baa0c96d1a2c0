import { EdgeFlag, IRREGULAR_FLAGS, linkOf, PROFILES, type RoadGraph } from '@roadweave/roadgraph';
import type { Weights } from '../weights.js';
import { Penalty } from './penalties.js';

/** How much faster than a road's limit is still unremarkable, and what is so where there is no limit. */
const BRISK = { extraKmh: 25, unknownKmh: 150 };
/** Turning round costs this share where the road ends and leaves no choice. */
const DEAD_END_SHARE = 0.5;

/** The cost of entering an edge, by those of its irregular flags that the edge before it lacked. */
const ENTRY_PENALTIES = new Float64Array(IRREGULAR_FLAGS + 1).map((_, flags) =>
  (['WRONG_WAY', 'OFF_LIMITS', 'MENDED'] as const).reduce(
    (sum, name) => sum + (flags & EdgeFlag[name] ? Penalty[name] : 0),
    0,
  ),
);

/** What the roads and turns of a path cost, whatever the fixes say. */
export class EdgeCosts {
  private readonly briskSecondsBySpeed: Float64Array;
  private readonly edgeFlags: Uint8Array;

  constructor(
    private readonly graph: RoadGraph,
    private readonly weights: Readonly<Weights>,
  ) {
    const { motorised } = PROFILES[graph.profile];
    this.edgeFlags = graph.arrays.edgeFlags;
    this.briskSecondsBySpeed = new Float64Array(256).map(
      (_, speedKmh) => 3.6 / (motorised && speedKmh ? speedKmh + BRISK.extraKmh : BRISK.unknownKmh),
    );
  }

  /** @param perMetre - The cost of a metre on the best kind of road. */
  perMetre(edge: number, perMetre: number): number {
    const { weights } = this;
    const flags = this.edgeFlags[edge];
    const surcharge =
      weights.minorRoad * this.graph.arrays.linkReluctance[linkOf(edge)] +
      (flags & EdgeFlag.ONE_WAY ? 0 : weights.twoWayRoad);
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
    return isDeadEnd ? this.weights.uTurn * DEAD_END_SHARE : this.weights.uTurn;
  }

  junction(edge: number, nextEdge: number): number {
    const rightAngles = this.graph.rightAnglesBetween(edge, nextEdge);
    return this.weights.junction + this.weights.turn * rightAngles * rightAngles;
  }
}
