import type { Arc, Candidate, Contest } from '../lattice/candidate.js';

/** The contests that a history has won. */
export function contestsOf(history: readonly Candidate[]): Contest[] {
  const contests: Contest[] = [];
  for (const { contest } of history) if (contest && contest !== contests.at(-1)) contests.push(contest);
  return contests;
}

/** The forward-backward algorithm: gives each arc its chance, from the costs of all ways through it. */
export function weighArcs({ arcs, start }: Contest): void {
  const before = new Array<number>(start + 1).fill(Infinity);
  const after = before.slice();
  before[start] = after[0] = 0;
  for (const { from, to, nats } of arcs) before[to] = either(before[to], before[from] + nats);
  for (let at = arcs.length - 1; at >= 0; at--) {
    const arc = arcs[at];
    after[arc.from] = either(after[arc.from], after[arc.to] + arc.nats);
    arc.chance = Math.exp(before[0] - before[arc.from] - arc.nats - after[arc.to]);
  }
}

/** The cost of taking either of two ways, whose chances add up. */
const either = (nats: number, otherNats: number): number =>
  nats === Infinity
    ? otherNats
    : Math.min(nats, otherNats) - Math.log(1 + Math.exp(-Math.abs(nats - otherNats)));

/** Puts the way through a contest whose arcs' losses add up to the least into a history. */
export function chooseWay(contest: Contest, history: Candidate[], lossOf: (arc: Arc) => number): void {
  const { arcs, start } = contest;
  const totals = new Array<number>(start + 1).fill(Infinity);
  const lastArcs = new Array<Arc>(start + 1);
  totals[start] = 0;
  for (const arc of arcs) {
    const total = totals[arc.from] + lossOf(arc);
    // Of equal ways the last is the search's own.
    if (total > totals[arc.to]) continue;
    totals[arc.to] = total;
    lastArcs[arc.to] = arc;
  }
  for (let place = 0; place !== start; place = lastArcs[place].from) {
    const { step, at } = lastArcs[place];
    step.contest = contest;
    step.alternatives = history[at]?.alternatives ?? 0;
    history[at] = step;
    // A neighbour may have been reached through a rival of this step's place, and this one through a rival of its.
    if (history[at + 1]) history[at + 1].previous = step;
    if (lastArcs[place].from === start) step.previous = history[at - 1] ?? step.previous;
  }
}
