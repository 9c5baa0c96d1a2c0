import { T } from '../tune.js';

/** Candidates that cost this many nats more than the best are dropped. */
export const BEAM_NATS = T('beam', 12);
/** At most this many candidates on roads survive a step. */
const MOST_SURVIVORS = T('surv', 12);
const CAPACITY = 256;

/** The cheapest way found so far to put the current observation on each nearby edge. */
export class Arrivals {
  count = 0;
  /** The cost beyond which nothing can survive this step. */
  bound = NaN;
  readonly states = new Int32Array(CAPACITY);
  /** The search's label for the path, or -1 where a part begins. */
  readonly labels = new Int32Array(CAPACITY);
  readonly costs = new Float64Array(CAPACITY);
  readonly alongMetres = new Float64Array(CAPACITY);
  readonly offsetsEastMetres = new Float64Array(CAPACITY);
  readonly offsetsNorthMetres = new Float64Array(CAPACITY);

  /** @param fallbackCost - What the step costs if no road explains it. */
  reset(fallbackCost: number): void {
    this.count = 0;
    this.bound = fallbackCost + BEAM_NATS;
  }

  /** Makes room for an arrival, and returns the slot that the caller must fill; -1 if it is not good enough. */
  claim(state: number, cost: number): number {
    const { states, costs } = this;
    if (!(cost < this.bound)) return -1;
    let slot = 0;
    while (slot < this.count && states[slot] !== state) slot++;
    if (slot === CAPACITY) slot = costs.indexOf(Math.max(...costs));
    if (slot === this.count) this.count++;
    else if (cost >= costs[slot]) return -1;
    states[slot] = state;
    costs[slot] = cost;
    if (cost + BEAM_NATS < this.bound) this.bound = cost + BEAM_NATS;
    return slot;
  }

  /** Lists the slots that survive into `slots`, cheapest first, and returns their number. */
  rank(slots: Int32Array): number {
    const { costs } = this;
    let count = 0;
    for (let slot = 0; slot < this.count; slot++) {
      if (costs[slot] >= this.bound) continue;
      let at = count;
      for (; at > 0 && costs[slots[at - 1]] > costs[slot]; at--) slots[at] = slots[at - 1];
      slots[at] = slot;
      if (count < MOST_SURVIVORS) count++;
    }
    return count;
  }

  /** Room for {@link rank}. */
  static slots(): Int32Array {
    return new Int32Array(MOST_SURVIVORS + 1);
  }
}
