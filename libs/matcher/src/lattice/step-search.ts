import { type LinkIndex, linkOf, Probe, reverseOf, type RoadGraph } from '@roadweave/roadgraph';
import FlatQueue from 'flatqueue';
import type { Observation } from '../fixes/observation.js';
import { limitMetresPerSecond } from '../travel-modes.js';
import { Arrivals, Place } from './arrivals.js';
import type { Candidate } from './candidate.js';
import type { EdgeCosts } from './edge-costs.js';
import { type Labels, MOST_LABELS } from './labels.js';
import { Penalty } from './penalties.js';
import { availableSeconds, metresApart, type StepCosts } from './step-costs.js';

/** Lengths on the graph and distances from a probe agree to better than this. */
const PROJECTION_TOLERANCE = 1.01;
/** An origin that is too dear for any path, by less than this, may still go on along its own edge. */
const STAYING_NATS = 2;
/** Nearer to an edge's start, turning round would only be a way to dodge the rules of that junction. */
const LEAST_TURNING_METRES = 1;
/** Where a part begins, roads are first sought within this many standard deviations. */
const CLOSE_NOISES = 9;
/**
 * No long path is as cheap as a straight line on the best road, so a sparse step expects more of what lies ahead, as
 * weighted A* does. Each time a search has tried so many labels, it expects a share of a town's cost more.
 */
const AHEAD = { sparseFactor: 1.15, labels: 900, growthShare: 0.25, mostShare: 1.5 };

/** How near a line of some length can pass, at best, given how far away its two ends are. */
const gapBetween = (tailMetres: number, headMetres: number, lengthMetres: number): number =>
  (tailMetres + headMetres - PROJECTION_TOLERANCE * lengthMetres) / 2;

/**
 * Finds the candidates for one observation.
 *
 * A single A* search runs from all previous candidates at once, each starting with the cost of its history.
 * Every edge that it enters near the observation becomes a candidate, so the same search that finds the paths
 * finds the roads, and the spatial index is needed only where a part begins.
 */
export class StepSearch {
  private readonly queue = new FlatQueue<number>(MOST_LABELS, Float64Array, Uint32Array);
  private readonly place = new Place();
  private readonly arrivals: Arrivals;
  private readonly probe: Probe;

  private observation!: Observation;
  private limitMetresPerSecond = NaN;
  /** What each straight metre that is still ahead is expected to cost. */
  private aheadPerMetre = NaN;
  private hurryAtLabels = 0;
  private haltsByMotorway = false;

  constructor(
    private readonly graph: RoadGraph,
    private readonly index: LinkIndex,
    private readonly costs: StepCosts,
    private readonly edgeCosts: EdgeCosts,
    private readonly labels: Labels,
  ) {
    this.arrivals = new Arrivals(graph, costs);
    this.probe = new Probe(graph);
  }

  /** The cost beyond which no candidate survives this step. */
  get bound(): number {
    return this.arrivals.bound;
  }

  /** Starts a step, given the candidate that explains its observation without a road. */
  begin({ observation, cost }: Candidate): void {
    this.observation = observation;
    this.limitMetresPerSecond = limitMetresPerSecond(observation.mode);
    this.probe.moveTo(observation.lon, observation.lat);
    this.arrivals.reset(observation, cost);
    this.aheadPerMetre = this.costs.perMetre * (this.costs.kind > 0 ? AHEAD.sparseFactor : 1);
    this.labels.first = this.labels.count;
    this.hurryAtLabels = this.labels.count + AHEAD.labels;
    this.haltsByMotorway = false;
    this.queue.clear();
  }

  /** Looks for paths from the previous candidates, which are on roads and best given cheapest first. */
  driveOn(origins: readonly Candidate[], slackSeconds: number): void {
    if (origins.length === 0) return;
    const { arrivals } = this;
    const uTurn = this.edgeCosts.uTurn(this.costs.turnsAtWaypoint);
    // The cheaper origins go first, and mostly set a bound that leaves the others nothing to do.
    const turningCost = origins[0].cost + uTurn;
    for (const from of origins) {
      this.followPaths(Math.min(from.cost, turningCost));
      if (from.cost < Math.min(arrivals.bound, arrivals.pathBound + STAYING_NATS)) {
        this.setOff(from, false, slackSeconds);
      }
    }
    this.followPaths(turningCost);
    // While going on explains the fix well, turning round can wait for the next one.
    for (const from of origins) {
      if (from.alongMetres < LEAST_TURNING_METRES) continue;
      if (from.cost + uTurn < Math.min(arrivals.pathBound, arrivals.fallbackBound)) {
        this.setOff(from, true, slackSeconds);
      }
    }
    this.followPaths(Infinity);
  }

  private followPaths(mostCost: number): void {
    const { queue, arrivals, labels } = this;
    while (queue.length > 0 && (queue.peekValue() as number) < Math.min(mostCost, arrivals.pathBound)) {
      if (labels.count > this.hurryAtLabels) this.hurry();
      let label = queue.pop() as number;
      if (labels.isSuperseded(label)) continue;
      while (label >= 0) label = this.branch(label);
    }
  }

  private hurry(): void {
    const { queue, labels } = this;
    this.hurryAtLabels += AHEAD.labels;
    const { townPerMetre } = this.costs;
    if (this.aheadPerMetre > AHEAD.mostShare * townPerMetre) return;
    const morePerMetre = AHEAD.growthShare * townPerMetre;
    this.aheadPerMetre += morePerMetre;
    const waiting = queue.ids.slice(0, queue.length);
    const costs = queue.values.slice(0, queue.length);
    queue.clear();
    waiting.forEach((label, at) => queue.push(label, costs[at] + morePerMetre * labels.headMetres[label]));
  }

  /** Considers every road near the observation as the start of a new part. */
  startAnew(historyCost: number): void {
    const { arrivals, observation } = this;
    // A close road mostly narrows the reach, and spares the wider search.
    const closeMetres = Math.min(arrivals.reachMetres, CLOSE_NOISES * observation.noiseMetres);
    this.startWithin(closeMetres, historyCost);
    if (arrivals.reachMetres > closeMetres) this.startWithin(arrivals.reachMetres, historyCost);
  }

  private startWithin(radiusMetres: number, historyCost: number): void {
    const { arrivals, place, observation } = this;
    place.label = -1;
    for (const link of this.index.near(observation.lon, observation.lat, radiusMetres)) {
      for (let edge = 2 * link; edge < 2 * link + 2; edge++) {
        this.placeOn(edge);
        place.state = edge;
        place.pathCost = historyCost + this.edgeCosts.start(edge);
        arrivals.offer(place);
      }
    }
  }

  /** The surviving candidates, cheapest first. Those that start anew follow `beforeRestart`. */
  survivors(beforeRestart: Candidate | undefined): Candidate[] {
    const { arrivals, labels } = this;
    const survivors: Candidate[] = [];
    for (let rank = 0, count = arrivals.rank(); rank < count; rank++) {
      const label = arrivals.labelAt(rank);
      const candidate = arrivals.candidateAt(
        rank,
        label < 0 ? beforeRestart : labels.originOf(label).candidate,
      );
      candidate.label = label;
      candidate.haltsByMotorway = this.haltsByMotorway;
      survivors.push(candidate);
    }
    return survivors;
  }

  /** Roots a path at a previous candidate, going on or turning round on the spot. */
  private setOff(from: Candidate, turnsRound: boolean, slackSeconds: number): void {
    const { graph, labels, costs, edgeCosts, observation } = this;
    const straightMetres = metresApart(from.anchor, observation);
    const origin = labels.origins.length;
    labels.origins.push({
      candidate: from,
      straightMetres,
      availableSeconds: availableSeconds(from.anchor, observation, slackSeconds),
    });
    const edge = turnsRound ? reverseOf(from.edge) : from.edge;
    const cost =
      from.cost +
      (turnsRound ? edgeCosts.uTurn(costs.turnsAtWaypoint) + edgeCosts.entry(from.edge, edge) : 0);

    const edgeMetres = graph.edgeMetres(edge);
    const startMetres = turnsRound ? edgeMetres - from.alongMetres : from.alongMetres;
    const label = labels.add(turnsRound ? edge : from.state, edge, -1, origin);
    const costPerMetre = edgeCosts.perMetre(edge);
    const headMetres = this.probe.metresToNode(graph.arrays.edgeHead[edge]);
    // Crediting the straight distance leaves each path to pay for its detour alone.
    const startCost = cost - costs.perMetre * straightMetres - startMetres * costPerMetre;
    const gapMetres = gapBetween(straightMetres - from.distanceMetres, headMetres, edgeMetres - startMetres);
    labels.costs[label] = startCost;
    labels.metres[label] = -startMetres;
    labels.briskSeconds[label] = -startMetres * edgeCosts.briskSecondsPerMetre(edge);
    labels.costsPerMetre[label] = costPerMetre;
    labels.headMetres[label] = headMetres;
    if (gapMetres < this.arrivals.reachMetres) this.arriveOn(label);
    const leastCost = startCost + edgeMetres * costPerMetre + this.aheadPerMetre * headMetres;
    if (leastCost < this.arrivals.pathBound) this.queue.push(label, leastCost);
  }

  /**
   * Extends a path by each edge that leaves the end of its last one.
   *
   * @returns Where the road just goes on, the label to extend next, which is spared the queue; else -1.
   */
  private branch(parent: number): number {
    const { graph, labels, edgeCosts, arrivals, aheadPerMetre } = this;
    const { edgeHead, firstExitOfNode, exits } = graph.arrays;
    const lastEdge = labels.edges[parent];
    const lastMetres = graph.edgeMetres(lastEdge);
    const metres = labels.metres[parent] + lastMetres;
    const nodeMetres = labels.headMetres[parent];
    const origin = labels.originIndexes[parent];
    const first = firstExitOfNode[edgeHead[lastEdge]];
    const end = firstExitOfNode[edgeHead[lastEdge] + 1];
    const isTooFar =
      metres + nodeMetres > labels.origins[origin].availableSeconds * this.limitMetresPerSecond;
    if (isTooFar || labels.count + end - first > labels.first + MOST_LABELS) return -1;
    const nodeCost = labels.costs[parent] + lastMetres * labels.costsPerMetre[parent];
    if (nodeCost + this.costs.perMetre * nodeMetres >= arrivals.fallbackBound) return -1;
    const briskSeconds = labels.briskSeconds[parent] + lastMetres * edgeCosts.briskSecondsPerMetre(lastEdge);
    const lastState = labels.states[parent];

    let onward = -1;
    for (let exit = first; exit < end; exit++) {
      const edge = exits[exit];
      let cost = nodeCost + edgeCosts.turn(lastEdge, edge, end - first);
      if (cost + aheadPerMetre * nodeMetres >= arrivals.pathBound) continue;

      let state = graph.stateAfter(lastState, edge);
      if (state < 0) {
        state = ~state;
        cost += Penalty.FORBIDDEN_TURN;
      }
      const earlier = labels.entering(state);
      const label = labels.add(state, edge, parent, origin);
      labels.costs[label] = cost;
      labels.metres[label] = metres;
      labels.briskSeconds[label] = briskSeconds;
      if (!labels.compete(label, earlier)) {
        this.hurryAtLabels++;
        continue;
      }
      const edgeMetres = graph.edgeMetres(edge);
      const costPerMetre = edgeCosts.perMetre(edge);
      const headMetres = this.probe.metresToNode(edgeHead[edge]);
      const gapMetres = gapBetween(nodeMetres, headMetres, edgeMetres);
      const leastCost = cost + edgeMetres * costPerMetre + aheadPerMetre * headMetres;
      labels.costsPerMetre[label] = costPerMetre;
      labels.headMetres[label] = headMetres;
      if (leastCost >= arrivals.pathBound && gapMetres >= arrivals.reachMetres) this.hurryAtLabels++;
      if (gapMetres < arrivals.reachMetres) this.arriveOn(label);
      if (leastCost >= arrivals.pathBound) continue;
      if (end - first === 2 && edge !== reverseOf(lastEdge)) onward = label;
      else this.queue.push(label, leastCost);
    }
    return onward;
  }

  /** Offers the place on a label's edge that is nearest to the observation. */
  private arriveOn(label: number): void {
    const { labels, place, costs, arrivals, observation } = this;
    const edge = labels.edges[label];
    const { candidate: from, straightMetres, availableSeconds: seconds } = labels.originOf(label);
    this.placeOn(edge);
    // The very start of an edge is the end of the one before, which has not yet committed to a turn.
    if (place.alongMetres <= 0 && labels.parents[label] >= 0) return;
    if (labels.metres[label] + place.alongMetres < 0) {
      // A vehicle does not roll backwards: a fix that falls behind leaves it where it was.
      place.alongMetres = -labels.metres[label];
      place.eastMetres = from.anchor.eastMetres + from.offsetEastMetres - observation.eastMetres;
      place.northMetres = from.anchor.northMetres + from.offsetNorthMetres - observation.northMetres;
    }
    const { alongMetres, eastMetres, northMetres } = place;
    const pathMetres = labels.metres[label] + alongMetres;
    if (
      eastMetres ** 2 + northMetres ** 2 > arrivals.reachMetres ** 2 ||
      pathMetres > seconds * this.limitMetresPerSecond
    ) {
      return;
    }

    place.state = labels.states[label];
    place.label = label;
    const drivingCost =
      labels.costs[label] +
      alongMetres * labels.costsPerMetre[label] +
      costs.shortfall(straightMetres - pathMetres) +
      costs.overspeed(
        labels.briskSeconds[label] + alongMetres * this.edgeCosts.briskSecondsPerMetre(edge),
        seconds,
      );
    const haltsOnMotorway = observation.hasHalted && this.edgeCosts.isMotorway(edge);
    this.haltsByMotorway ||= haltsOnMotorway;
    // Many places lose on their path alone, and need no logarithm.
    if (drivingCost >= arrivals.costToBeat(place.state)) return;
    place.pathCost =
      drivingCost +
      costs.offsetChange(
        (eastMetres - from.offsetEastMetres) ** 2 + (northMetres - from.offsetNorthMetres) ** 2,
      );
    if (haltsOnMotorway) place.pathCost += Penalty.HALT_ON_MOTORWAY;
    arrivals.offer(place);
  }

  private placeOn(edge: number): void {
    const { probe, place } = this;
    probe.projectOnto(linkOf(edge));
    place.alongMetres = this.graph.alongLink(edge, probe.alongMetres);
    place.eastMetres = probe.eastMetres;
    place.northMetres = probe.northMetres;
  }
}
