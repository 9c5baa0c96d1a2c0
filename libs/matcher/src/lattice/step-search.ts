import { RADIANS_PER_DEGREE } from '@roadweave/geom';
import {
  EdgeFlag,
  IRREGULAR_FLAGS,
  type LinkIndex,
  linkOf,
  Probe,
  PROFILES,
  reverseOf,
  type RoadGraph,
} from '@roadweave/roadgraph';
import FlatQueue from 'flatqueue';
import type { Observation } from '../fixes/observations.js';
import { Arrivals } from './arrivals.js';
import { Candidate } from './candidate.js';
import { Labels, MOST_LABELS } from './labels.js';
import {
  BRISK_SECONDS_PER_METRE,
  ENTRY_PENALTIES,
  metresApart,
  mostMetresIn,
  Penalty,
  type StepCosts,
} from './step-costs.js';
import { T } from '../tune.js';

/** A fix is never put on a road further away than this. */
const REACH = { metres: T('reach', 150), noises: T('reachN', 6) };
/** Once a good road is found, others count only if they are not much further away. */
const RIVAL_REACH = { factor: T('rrF', 2), noises: T('rrN', 5) };
/** Noise can make a step look longer than it was, by about this many standard deviations. */
const STRETCH_NOISES = T('stretch', 3);
const DEAD_END_SHARE = T('deadEnd', 0.5);
const PATH_BEAM_CUT = T('cut', 0);
const LEAST_CANDIDATES = CAP();
function CAP(): number {
  return 0;
}
export const stats = { steps: 0, labels: 0, projections: 0, restarts: 0, cands: 0, x: LEAST_CANDIDATES };

/**
 * Finds the candidates for one observation.
 *
 * A single A* search runs from all previous candidates at once, each starting with the cost of its history.
 * Every edge that it enters near the observation becomes a candidate, so the same search that finds the paths
 * finds the roads, and the spatial index is needed only where a part begins.
 */
export class StepSearch {
  private readonly arrivals = new Arrivals();
  private readonly ranking = Arrivals.slots();
  private readonly queue = new FlatQueue<number>(MOST_LABELS, Float64Array, Uint32Array);
  private readonly labels: Labels;
  private readonly probe: Probe;
  private readonly keepsToLimits: boolean;

  private origins: readonly Candidate[] = [];
  /** For each origin: the straight distance from its anchor, and the time and path length available. */
  private readonly straightMetres = new Float64Array(256);
  private readonly availableSeconds = new Float64Array(256);
  private readonly mostMetres = new Float64Array(256);
  private observation!: Observation;
  private reachMetres = NaN;
  private projectedLink = -1;

  constructor(
    private readonly graph: RoadGraph,
    private readonly index: LinkIndex,
    private readonly costs: StepCosts,
  ) {
    this.labels = new Labels(graph.stateCount);
    this.probe = new Probe(graph);
    this.keepsToLimits = PROFILES[graph.profile].motorised;
  }

  /** The cost beyond which no candidate survives this step. */
  get bound(): number {
    return this.arrivals.bound;
  }

  /** @param fallbackCost - What the step costs if no road explains it. */
  begin(observation: Observation, fallbackCost: number): void {
    stats.steps++;
    this.observation = observation;
    this.probe.moveTo(observation.lon, observation.lat);
    this.projectedLink = -1;
    this.reachMetres = Math.max(REACH.metres, REACH.noises * observation.noiseMetres);
    this.arrivals.reset(fallbackCost);
    this.labels.count = 0;
    this.queue.clear();
  }

  /** Looks for paths from the previous candidates, which must be on roads and are best given cheapest first. */
  driveOn(origins: readonly Candidate[], slackSeconds: number): void {
    const { queue, arrivals, labels, observation } = this;
    this.origins = origins;
    const allowanceMetres = STRETCH_NOISES * observation.noiseMetres;
    for (let origin = 0; origin < origins.length; origin++) {
      const { anchor } = origins[origin];
      const seconds = observation.seconds - anchor.seconds + slackSeconds + allowanceMetres / 15;
      this.straightMetres[origin] = metresApart(anchor, observation);
      this.availableSeconds[origin] = seconds;
      this.mostMetres[origin] = mostMetresIn(seconds);
      this.setOff(origin, false);
    }
    for (let origin = 0; origin < origins.length; origin++) this.setOff(origin, true);
    while (queue.length > 0 && (queue.peekValue() as number) < arrivals.bound - PATH_BEAM_CUT) {
      const label = queue.pop() as number;
      if (!labels.isSuperseded(label)) this.branch(label);
    }
    stats.labels += labels.count;
  }

  /** Considers every road near the observation as the start of a new part. */
  startAnew(historyCost: number): void {
    const { graph, probe, observation } = this;
    stats.restarts++;
    for (const link of this.index.near(observation.lon, observation.lat, this.reachMetres)) {
      probe.projectOnto(link);
      for (let edge = 2 * link; edge < 2 * link + 2; edge++) {
        const cost = historyCost + ENTRY_PENALTIES[graph.arrays.edgeFlags[edge] & IRREGULAR_FLAGS];
        this.arrive(
          edge,
          edge,
          -1,
          cost,
          graph.alongLink(edge, probe.alongMetres),
          probe.eastMetres,
          probe.northMetres,
        );
      }
    }
    this.projectedLink = -1;
  }

  /** The surviving candidates, cheapest first. Those that start anew follow `beforeRestart`. */
  survivors(beforeRestart: Candidate | undefined): Candidate[] {
    const { arrivals, labels, origins } = this;
    const survivors = new Array<Candidate>(arrivals.rank(this.ranking));
    stats.cands += survivors.length;
    for (let rank = 0; rank < survivors.length; rank++) {
      const slot = this.ranking[rank];
      const label = arrivals.labels[slot];
      const previous = label < 0 ? beforeRestart : origins[labels.origins[label]];
      const candidate = new Candidate(previous, arrivals.costs[slot], this.observation);
      candidate.state = arrivals.states[slot];
      candidate.edge = this.graph.edgeOfState(candidate.state);
      candidate.alongMetres = arrivals.alongMetres[slot];
      candidate.offsetEastMetres = arrivals.offsetsEastMetres[slot];
      candidate.offsetNorthMetres = arrivals.offsetsNorthMetres[slot];
      if (label >= 0) labels.explain(candidate, label, origins);
      survivors[rank] = candidate;
    }
    return survivors;
  }

  /** Roots a path at a previous candidate, going on or turning round on the spot. */
  private setOff(origin: number, turnsRound: boolean): void {
    const { graph, labels, costs } = this;
    const from = this.origins[origin];
    const edge = turnsRound ? reverseOf(from.edge) : from.edge;
    const cost = from.cost + (turnsRound ? costs.weights.uTurn + this.entryPenalty(from.edge, edge) : 0);
    if (cost >= this.arrivals.bound) return;

    const startMetres = turnsRound ? graph.edgeMetres(edge) - from.alongMetres : from.alongMetres;
    const label = labels.add(turnsRound ? edge : from.state, edge, -1, origin);
    // Crediting the straight distance leaves each path to pay for its detour alone.
    labels.costs[label] =
      cost - costs.perMetre * this.straightMetres[origin] - startMetres * this.costPerMetre(edge);
    labels.metres[label] = -startMetres;
    labels.briskSeconds[label] = -startMetres * this.briskSecondsPerMetre(edge);
    this.tryEdge(label, startMetres);
    this.enqueue(label);
  }

  /** Extends a path by each edge that leaves the end of its last one. */
  private branch(parent: number): void {
    const { graph, labels, costs } = this;
    const { edgeHead, firstExitOfNode, exits } = graph.arrays;
    const lastEdge = labels.edges[parent];
    const lastMetres = graph.edgeMetres(lastEdge);
    const headCost = labels.costs[parent] + lastMetres * this.costPerMetre(lastEdge);
    const headMetres = labels.headMetres[parent];
    const first = firstExitOfNode[edgeHead[lastEdge]];
    const end = firstExitOfNode[edgeHead[lastEdge] + 1];

    for (let exit = first; exit < end && labels.count < MOST_LABELS; exit++) {
      const edge = exits[exit];
      let cost = headCost + this.entryPenalty(lastEdge, edge);
      if (edge === reverseOf(lastEdge))
        cost += costs.weights.uTurn * (end - first === 1 ? DEAD_END_SHARE : 1);
      else if (end - first > 2) cost += costs.turn(graph.rightAnglesBetween(lastEdge, edge));
      let state = graph.stateAfter(labels.states[parent], edge);
      if (state < 0) {
        state = ~state;
        cost += Penalty.FORBIDDEN_TURN;
      }
      if (cost + costs.perMetre * headMetres >= this.arrivals.bound - PATH_BEAM_CUT) continue;

      const earlier = labels.entering(state);
      if (earlier >= 0 && labels.costs[earlier] <= cost) {
        labels.noteRival(earlier, parent, cost);
        continue;
      }
      const label = labels.add(state, edge, parent, labels.origins[parent]);
      labels.costs[label] = cost;
      labels.metres[label] = labels.metres[parent] + lastMetres;
      labels.briskSeconds[label] =
        labels.briskSeconds[parent] + lastMetres * this.briskSecondsPerMetre(lastEdge);
      if (earlier >= 0) labels.noteRival(label, labels.parents[earlier], labels.costs[earlier]);
      this.enqueue(label);
      // No point of an edge is nearer than this; the extra percent covers the flat projection's error.
      const leastMetres = (headMetres + labels.headMetres[label] - 1.01 * graph.edgeMetres(edge)) / 2;
      if (leastMetres < this.reachMetres) this.tryEdge(label, 0);
    }
  }

  /** Queues the end of a label's edge, by the least that any path through it can cost. */
  private enqueue(label: number): void {
    const { graph, labels } = this;
    const edge = labels.edges[label];
    const edgeMetres = graph.edgeMetres(edge);
    const headMetres = this.probe.metresToNode(graph.arrays.edgeHead[edge]);
    const leastCost =
      labels.costs[label] + edgeMetres * this.costPerMetre(edge) + this.costs.perMetre * headMetres;
    labels.headMetres[label] = headMetres;
    const feasible = labels.metres[label] + edgeMetres + headMetres <= this.mostMetres[labels.origins[label]];
    if (feasible && leastCost < this.arrivals.bound) this.queue.push(label, leastCost);
  }

  /** Puts the observation on a label's edge, no earlier than `startMetres`: a vehicle does not roll backwards. */
  private tryEdge(label: number, startMetres: number): void {
    const { graph, labels, probe, costs, observation } = this;
    const edge = labels.edges[label];
    const origin = labels.origins[label];
    const from = this.origins[origin];
    if (this.projectedLink !== linkOf(edge)) {
      probe.projectOnto((this.projectedLink = linkOf(edge)));
      stats.projections++;
    }

    let alongMetres = graph.alongLink(edge, probe.alongMetres);
    let east = probe.eastMetres;
    let north = probe.northMetres;
    if (alongMetres < startMetres) {
      alongMetres = startMetres;
      east = from.anchor.eastMetres + from.offsetEastMetres - observation.eastMetres;
      north = from.anchor.northMetres + from.offsetNorthMetres - observation.northMetres;
    }
    const pathMetres = labels.metres[label] + alongMetres;
    if (east * east + north * north > this.reachMetres ** 2 || pathMetres > this.mostMetres[origin]) return;

    const briskSeconds = labels.briskSeconds[label] + alongMetres * this.briskSecondsPerMetre(edge);
    const shortfallMetres = Math.max(0, this.straightMetres[origin] - pathMetres);
    const cost =
      labels.costs[label] +
      alongMetres * this.costPerMetre(edge) +
      shortfallMetres * costs.perMetre * (1 + costs.weights.shortfall) +
      costs.overspeed(briskSeconds, this.availableSeconds[origin]) +
      costs.offsetChange((east - from.offsetEastMetres) ** 2 + (north - from.offsetNorthMetres) ** 2);
    this.arrive(labels.states[label], edge, label, cost, alongMetres, east, north);
  }

  /** Adds what the observation itself says about a place to the cost of getting there. */
  private arrive(
    state: number,
    edge: number,
    label: number,
    pathCost: number,
    alongMetres: number,
    east: number,
    north: number,
  ): void {
    const { arrivals, observation } = this;
    const squareMetres = east * east + north * north;
    if (pathCost >= arrivals.bound || squareMetres > this.reachMetres ** 2) return;
    let cost = pathCost + this.costs.distance(squareMetres);
    if (observation.headingDegrees >= 0) cost += this.headingCost(edge, alongMetres);

    const boundBefore = arrivals.bound;
    const slot = arrivals.claim(state, cost);
    if (slot < 0) return;
    arrivals.labels[slot] = label;
    arrivals.alongMetres[slot] = alongMetres;
    arrivals.offsetsEastMetres[slot] = east;
    arrivals.offsetsNorthMetres[slot] = north;
    if (arrivals.bound < boundBefore) {
      const rivalReach =
        RIVAL_REACH.factor * Math.sqrt(squareMetres) + RIVAL_REACH.noises * observation.noiseMetres;
      this.reachMetres = Math.min(this.reachMetres, rivalReach);
    }
  }

  private headingCost(edge: number, alongMetres: number): number {
    const degrees = this.graph.bearingAt(edge, alongMetres) - this.observation.headingDegrees;
    return this.costs.weights.heading * (1 - Math.cos(degrees * RADIANS_PER_DEGREE));
  }

  private costPerMetre(edge: number): number {
    const { edgeFlags, linkReluctance } = this.graph.arrays;
    const { weights, perMetre } = this.costs;
    const flags = edgeFlags[edge];
    const surcharge =
      weights.minorRoad * linkReluctance[linkOf(edge)] + (flags & EdgeFlag.ONE_WAY ? 0 : weights.twoWayRoad);
    return perMetre * (1 + surcharge) + (flags & IRREGULAR_FLAGS ? Penalty.IRREGULAR_PER_METRE : 0);
  }

  private entryPenalty(edge: number, nextEdge: number): number {
    const { edgeFlags } = this.graph.arrays;
    return ENTRY_PENALTIES[edgeFlags[nextEdge] & ~edgeFlags[edge] & IRREGULAR_FLAGS];
  }

  private briskSecondsPerMetre(edge: number): number {
    return BRISK_SECONDS_PER_METRE[this.keepsToLimits ? this.graph.arrays.edgeSpeedKmh[edge] : 0];
  }
}
