import { type Candidate, chanceOfRival, NO_EDGES } from './candidate.js';

/** Bounds one step's time and memory. Only a silence of many kilometres in a city comes near it. */
export const MOST_LABELS = 1 << 17;

/** Rivals that lose by more than this many nats are not worth recording. */
const SERIOUS_RIVAL_NATS = 6;

/**
 * The tree of paths that one step's search has tried. A label is a path up to where it enters an edge;
 * a root label is a previous candidate's place on its edge.
 */
export class Labels {
  count = 0;
  readonly states = new Int32Array(MOST_LABELS);
  readonly edges = new Int32Array(MOST_LABELS);
  /** -1 for a root. */
  readonly parents = new Int32Array(MOST_LABELS);
  /** The index of the path's origin among the previous candidates. */
  readonly origins = new Int32Array(MOST_LABELS);
  /** Totals up to the start of the edge. For a root that lies behind the candidate, so they are wound back. */
  readonly costs = new Float64Array(MOST_LABELS);
  readonly metres = new Float64Array(MOST_LABELS);
  readonly briskSeconds = new Float64Array(MOST_LABELS);
  /** What each metre of the edge adds to the cost. */
  readonly costsPerMetre = new Float64Array(MOST_LABELS);
  /** The straight distance from the end of the edge to the observation. */
  readonly headMetres = new Float64Array(MOST_LABELS);

  private readonly rivalParents = new Int32Array(MOST_LABELS);
  private readonly rivalCosts = new Float64Array(MOST_LABELS);
  /** Never cleared: an entry counts only if the label that it names is of this step and has that state. */
  private readonly labelOfState: Int32Array;

  constructor(stateCount: number) {
    this.labelOfState = new Int32Array(stateCount);
  }

  add(state: number, edge: number, parent: number, origin: number): number {
    const label = this.count++;
    this.states[label] = state;
    this.edges[label] = edge;
    this.parents[label] = parent;
    this.origins[label] = origin;
    this.rivalCosts[label] = Infinity;
    if (parent >= 0) this.labelOfState[state] = label;
    return label;
  }

  /** The cheapest label so far that enters a state from its start, or -1. */
  entering(state: number): number {
    const label = this.labelOfState[state];
    return label < this.count && this.states[label] === state && this.parents[label] >= 0 ? label : -1;
  }

  isSuperseded(label: number): boolean {
    return this.parents[label] >= 0 && this.labelOfState[this.states[label]] !== label;
  }

  /** Records that another path, through `parent`, entered a label's edge at a higher cost. */
  noteRival(label: number, parent: number, cost: number): void {
    // Paths that arrive over the same edge differ only in where they put the last fix, not in their route.
    if (cost >= this.rivalCosts[label] || this.edges[parent] === this.edges[this.parents[label]]) return;
    this.rivalCosts[label] = cost;
    this.rivalParents[label] = parent;
  }

  /** Gives a candidate the path that leads to a label, and the doubt that rival paths cast on it. */
  explain(candidate: Candidate, label: number, origins: readonly Candidate[]): void {
    const { parents, edges } = this;
    let depth = 0;
    for (let at = label; parents[at] >= 0; at = parents[at]) depth++;
    const path = depth > 0 ? new Array<number>(depth) : undefined;
    candidate.doubtMetres = 0;
    let at = label;
    for (; path && parents[at] >= 0; at = parents[at]) {
      path[--depth] = edges[at];
      if (this.rivalCosts[at] - this.costs[at] < SERIOUS_RIVAL_NATS) this.addDoubt(candidate, at, origins);
    }
    candidate.path = path ?? NO_EDGES;
    candidate.turnedRound = edges[at] !== origins[this.origins[at]].edge;
  }

  private addDoubt(candidate: Candidate, label: number, origins: readonly Candidate[]): void {
    const chance = chanceOfRival(this.rivalCosts[label] - this.costs[label]);
    let ownBranch = label;
    let own = this.parents[label];
    let rival = this.rivalParents[label];
    // A parent is always older than its child, so stepping the younger back finds the fork.
    while (own !== rival) {
      if (own > rival) own = this.parents[(ownBranch = own)];
      else rival = this.parents[rival];
    }
    candidate.doubtMetres += chance * (this.metres[label] - Math.max(0, this.metres[ownBranch]));
    if (own >= 0 || chance < candidate.rivalChance) return;
    candidate.rival = origins[this.origins[this.rivalParents[label]]];
    candidate.rivalChance = chance;
  }
}
