import type { Candidate } from './candidate.js';

/** Bounds one step's time and memory. Only a silence of many kilometres in a city comes near it. */
export const MOST_LABELS = 1 << 17;
/** Beyond this many from earlier steps, the paths that still matter are written out, and the labels are used anew. */
const MOST_EARLIER_LABELS = 1 << 15;
const CAPACITY = MOST_EARLIER_LABELS + MOST_LABELS;

/** A previous candidate, as one step's search sets out from it. */
export interface Origin {
  candidate: Candidate;
  /** The straight distance from its anchor to the observation, and the time between them; infinite without a clock. */
  straightMetres: number;
  availableSeconds: number;
}

/**
 * The paths that the last steps' searches have tried. A label is a path up to where it enters an edge; a root label is
 * a previous candidate's place on its edge. Most candidates die, so their paths are never written out.
 */
export class Labels {
  count = 0;
  /** The first label of the current step. */
  first = 0;
  readonly origins: Origin[] = [];

  readonly states = new Int32Array(CAPACITY);
  readonly edges = new Int32Array(CAPACITY);
  /** -1 for a root. */
  readonly parents = new Int32Array(CAPACITY);
  /** The place of the path's origin among `origins`. */
  readonly originIndexes = new Int32Array(CAPACITY);
  /** Totals up to the start of the edge. For a root that lies behind the candidate, so they are wound back. */
  readonly costs = new Float64Array(CAPACITY);
  readonly metres = new Float64Array(CAPACITY);
  readonly briskSeconds = new Float64Array(CAPACITY);
  /** What each metre of the edge adds to the cost. */
  readonly costsPerMetre = new Float64Array(CAPACITY);
  /** The straight distance from the end of the edge to the observation. */
  readonly headMetres = new Float64Array(CAPACITY);
  /** Chains a label to the dearer ones that enter the same state; -1 ends the chain. */
  readonly nextRivals = new Int32Array(CAPACITY);

  /** Never cleared: an entry counts only if the label that it names is of this step and has that state. */
  private readonly labelOfState: Int32Array;

  constructor(stateCount: number) {
    this.labelOfState = new Int32Array(stateCount);
  }

  get isFull(): boolean {
    return this.count > MOST_EARLIER_LABELS;
  }

  clear(): void {
    this.count = this.origins.length = 0;
  }

  add(state: number, edge: number, parent: number, originIndex: number): number {
    const label = this.count++;
    this.states[label] = state;
    this.edges[label] = edge;
    this.parents[label] = parent;
    this.originIndexes[label] = originIndex;
    this.nextRivals[label] = -1;
    return label;
  }

  originOf(label: number): Origin {
    return this.origins[this.originIndexes[label]];
  }

  /** The cheapest label so far that enters a state from its start, or -1. */
  entering(state: number): number {
    const label = this.labelOfState[state];
    const isCurrent = label >= this.first && label < this.count;
    return isCurrent && this.states[label] === state && this.parents[label] >= 0 ? label : -1;
  }

  /**
   * Lets a label compete with the one that `entering` gave for its state. The loser becomes the winner's rival.
   *
   * @returns Whether it won.
   */
  compete(label: number, earlier: number): boolean {
    const { nextRivals } = this;
    if (earlier >= 0 && this.costs[earlier] <= this.costs[label]) {
      nextRivals[label] = nextRivals[earlier];
      nextRivals[earlier] = label;
      return false;
    }
    nextRivals[label] = earlier;
    this.labelOfState[this.states[label]] = label;
    return true;
  }

  /** Whether a path goes on from another. Labels are numbered as they are made. */
  comesFrom(label: number, earlier: number): boolean {
    while (label > earlier) label = this.parents[label];
    return label === earlier;
  }

  isSuperseded(label: number): boolean {
    return this.parents[label] >= 0 && this.labelOfState[this.states[label]] !== label;
  }
}
