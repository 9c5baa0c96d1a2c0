import type { Habits } from '@roadweave/matcher';
import {
  type EdgeOrigins,
  edgesAfter,
  linkOf,
  type NamedLink,
  nameLink,
  reverseOf,
  type RoadGraph,
} from '@roadweave/roadgraph';

/** A route as the edges of each of its unbroken parts. */
export type EdgeRoute = readonly (readonly number[])[];

/** An edge that this many trips took is half as rare as one that none did. */
export const HALF_RARE_TRIPS = 2;
/** Each way on from a junction counts as if this many trips had taken it, so that a few trips prove little. */
const PRIOR_TRIPS = 1;

export const rarityOf = (trips: number): number => HALF_RARE_TRIPS / (HALF_RARE_TRIPS + trips);

export const wholeNumbersOf = ({ buffer, byteOffset, length }: Float32Array): Uint32Array =>
  new Uint32Array(buffer, byteOffset, length);

/** Counts the roads and turns that a fleet takes. */
export class FleetHabits implements Habits {
  private readonly edgeTrips: Uint32Array;
  /** A row for each edge that was left: that edge, then each edge that followed with its count. The first row is empty. */
  private readonly turns: number[][] = [[]];
  /** The search looks up every turn, for which a `Map` is too slow. */
  private readonly turnRowOfEdge: Uint32Array;

  constructor(private readonly graph: RoadGraph) {
    this.edgeTrips = new Uint32Array(graph.edgeCount);
    this.turnRowOfEdge = new Uint32Array(graph.edgeCount);
  }

  /** @param saved - What {@link save} gave on the same graph. */
  static restore(graph: RoadGraph, saved: readonly Float32Array[]): FleetHabits {
    const habits = new FleetHabits(graph);
    const [edges, turns] = saved.map(wholeNumbersOf);
    for (let at = 0; at < edges.length; at += 2) habits.edgeTrips[edges[at]] = edges[at + 1];
    for (let at = 0; at < turns.length; at += 3) habits.countTurn(turns[at], turns[at + 1], turns[at + 2]);
    return habits;
  }

  /**
   * @param saved - What {@link save} gave on another version of the graph.
   * @param origins - The edges of that version on which those of this one lie.
   */
  static carryOver(
    graph: RoadGraph,
    saved: readonly Float32Array[],
    origins: ReadonlyMap<number, EdgeOrigins>,
  ): FleetHabits {
    const [edges, turns] = saved.map(wholeNumbersOf);
    const savedTrips = new Map<number | string, number>();
    for (let at = 0; at < edges.length; at += 2) savedTrips.set(edges[at], edges[at + 1]);
    for (let at = 0; at < turns.length; at += 3) {
      savedTrips.set(`${turns[at]} ${turns[at + 1]}`, turns[at + 2]);
    }
    const total = (keys: (number | string)[]): number =>
      keys.reduce((sum: number, key) => sum + (savedTrips.get(key) ?? 0), 0);

    const habits = new FleetHabits(graph);
    for (const [edge, { middle, head }] of origins) {
      habits.edgeTrips[edge] = total(middle);
      for (const nextEdge of edgesAfter(graph.arrays, edge)) {
        const tail = origins.get(nextEdge)?.tail ?? [];
        // Where an edge has since been cut in two, all of its trips went straight on.
        const keyOf = (from: number, to: number): number | string =>
          from === to && nextEdge !== reverseOf(edge) ? from : `${from} ${to}`;
        const trips = total(head.flatMap((from) => tail.map((to) => keyOf(from, to))));
        if (trips > 0) habits.countTurn(edge, nextEdge, trips);
      }
    }
    return habits;
  }

  /** Every link of each road that was driven, so that the parts which were not stay so. */
  nameLinks(moreEdges: Iterable<number> = []): NamedLink[] {
    const { linkRoad } = this.graph.arrays;
    const roads = new Set(Array.from(moreEdges, (edge) => linkRoad[linkOf(edge)]));
    this.edgeTrips.forEach((trips, edge) => trips > 0 && roads.add(linkRoad[linkOf(edge)]));
    const links: NamedLink[] = [];
    linkRoad.forEach((road, link) => roads.has(road) && links.push(nameLink(this.graph, link)));
    return links;
  }

  /** Rows of edge and count; then rows of edge, next edge and count. A model file holds floats, so these are their bits. */
  save(): Float32Array[] {
    const [edges, turns]: number[][] = [[], []];
    this.edgeTrips.forEach((trips, edge) => trips > 0 && edges.push(edge, trips));
    for (const [edge, ...counts] of this.turns) {
      for (let at = 0; at < counts.length; at += 2) turns.push(edge, counts[at], counts[at + 1]);
    }
    return [edges, turns].map((rows) => new Float32Array(Uint32Array.from(rows).buffer));
  }

  /** @param trips - Negative to take a route out again. */
  count(route: EdgeRoute, trips = 1): void {
    for (const edges of route) {
      edges.forEach((edge, at) => {
        this.edgeTrips[edge] += trips;
        if (at > 0) this.countTurn(edges[at - 1], edge, trips);
      });
    }
  }

  roadRarity(edge: number): number {
    return rarityOf(this.edgeTrips[edge]);
  }

  setRarity(edge: number, rarity: number): void {
    this.edgeTrips[edge] = Math.round(HALF_RARE_TRIPS * (1 / rarity - 1));
  }

  turnSurprise(edge: number, nextEdge: number): number {
    if (this.edgeTrips[edge] === 0) return 0;
    const turns = this.turns[this.turnRowOfEdge[edge]];
    let most = 0;
    let own = 0;
    for (let at = 1; at < turns.length; at += 2) {
      most = Math.max(most, turns[at + 1]);
      if (turns[at] === nextEdge) own = turns[at + 1];
    }
    return own === most ? 0 : Math.log((most + PRIOR_TRIPS) / (own + PRIOR_TRIPS));
  }

  countTurn(edge: number, nextEdge: number, trips: number): void {
    const turns = this.turns[(this.turnRowOfEdge[edge] ||= this.turns.push([edge]) - 1)];
    let at = 1;
    while (at < turns.length && turns[at] !== nextEdge) at += 2;
    turns[at] = nextEdge;
    turns[at + 1] = (turns[at + 1] ?? 0) + trips;
  }
}
