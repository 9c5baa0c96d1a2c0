import { type Candidate, NO_EDGES } from './candidate.js';
import type { EdgeCosts } from './edge-costs.js';
import type { Labels } from './labels.js';
import type { StepCosts } from './step-costs.js';

/** So many of the next cheapest ways to a place are tried. */
const MOST_RIVALS = 8;

/** A way to a candidate's place: the search's path to a label, and then the last edges of another way. */
interface Way {
  label: number;
  onwardEdges: readonly number[];
  onwardCount: number;
  /** What it has more than the candidate's own path. */
  extraNats: number;
  extraMetres: number;
  extraBriskSeconds: number;
}

/**
 * Writes out the search's path to a candidate, and the next cheapest ways there. Those join the path through a rival
 * label, or join one that does, as in Eppstein's k shortest paths (1998).
 */
export class PathWriter {
  /** Dearest first. It is short, and a second kind of `FlatQueue` would slow the search's. */
  private readonly waiting: Way[] = [];

  constructor(
    private readonly labels: Labels,
    private readonly costs: StepCosts,
    private readonly edgeCosts: EdgeCosts,
  ) {}

  /** @param rivalNats - How much more than the candidate a rival may cost. */
  write(candidate: Candidate, rivalNats: number): void {
    const { label } = candidate;
    if (label < 0) return;
    const hasRivals = this.setPath(candidate, label, NO_EDGES, 0);
    if (hasRivals && rivalNats > 0) this.addRivals(candidate, rivalNats);
    candidate.label = -1;
  }

  /** @returns Whether any label on the way has a rival. */
  private setPath(
    candidate: Candidate,
    label: number,
    onwardEdges: readonly number[],
    onwardCount: number,
  ): boolean {
    const { parents, edges, nextRivals } = this.labels;
    let count = onwardCount;
    for (let at = label; parents[at] >= 0; at = parents[at]) count++;
    const path = count > 0 ? new Array<number>(count) : (NO_EDGES as number[]);
    for (let back = 1; back <= onwardCount; back++) path[--count] = onwardEdges[onwardEdges.length - back];
    let hasRivals = false;
    let at = label;
    for (; count > 0; at = parents[at]) {
      path[--count] = edges[at];
      hasRivals ||= nextRivals[at] >= 0;
    }
    candidate.path = path;
    candidate.turnedRound = edges[at] !== candidate.previous?.edge;
    return hasRivals;
  }

  private addRivals(candidate: Candidate, rivalNats: number): void {
    const { labels, waiting } = this;
    const { label, observation } = candidate;
    this.costs.prepare((candidate.previous as Candidate).observation, observation);
    const own: Way = {
      label,
      onwardEdges: NO_EDGES,
      onwardCount: 0,
      extraNats: 0,
      extraMetres: 0,
      extraBriskSeconds: 0,
    };
    // The search compares paths before it knows how they end. So one that is too long for the time may yet lose.
    const ownEndingNats = this.endingNats(candidate, own);
    const mostNats = rivalNats + ownEndingNats;
    waiting.length = 0;
    this.queueWaysInto(own, candidate, mostNats);
    let last = candidate;
    for (let count = 0; count < MOST_RIVALS && waiting.length > 0; count++) {
      const way = waiting.pop() as Way;
      const extraNats = way.extraNats + this.endingNats(candidate, way) - ownEndingNats;
      const rival = candidate.reachedFrom(labels.originOf(way.label).candidate, candidate.cost + extraNats);
      this.setPath(rival, way.label, way.onwardEdges, way.onwardCount);
      if (extraNats < rivalNats) last = last.nextRival = rival;
      // Its own label's rivals were queued with it.
      way.label = labels.parents[way.label];
      way.onwardCount++;
      this.queueWaysInto(way, rival, mostNats);
    }
  }

  private queueWaysInto(way: Way, { path = NO_EDGES }: Candidate, mostNats: number): void {
    const { waiting } = this;
    const { parents, nextRivals, costs, metres, briskSeconds } = this.labels;
    for (let at = way.label, { onwardCount } = way; parents[at] >= 0; at = parents[at], onwardCount++) {
      for (let label = nextRivals[at]; label >= 0; label = nextRivals[label]) {
        const extraNats = way.extraNats + costs[label] - costs[at];
        // A loop that no fix shows is no rival.
        if (extraNats >= mostNats || this.labels.comesFrom(label, at)) continue;
        const extraMetres = way.extraMetres + metres[label] - metres[at];
        const extraBriskSeconds = way.extraBriskSeconds + briskSeconds[label] - briskSeconds[at];
        let place = waiting.length;
        for (; place > 0 && waiting[place - 1].extraNats < extraNats; place--) {
          waiting[place] = waiting[place - 1];
        }
        waiting[place] = { label, onwardEdges: path, onwardCount, extraNats, extraMetres, extraBriskSeconds };
      }
    }
  }

  /** The costs that depend on a way as a whole. */
  private endingNats(candidate: Candidate, way: Way): number {
    const { labels, costs } = this;
    const { label, edge, alongMetres, offsetEastMetres, offsetNorthMetres } = candidate;
    const { candidate: from, straightMetres, availableSeconds } = labels.originOf(way.label);
    const briskSeconds = labels.briskSeconds[label] + alongMetres * this.edgeCosts.briskSecondsPerMetre(edge);
    return (
      costs.shortfall(straightMetres - labels.metres[label] - alongMetres - way.extraMetres) +
      costs.overspeed(briskSeconds + way.extraBriskSeconds, availableSeconds) +
      costs.offsetChange(
        (offsetEastMetres - from.offsetEastMetres) ** 2 + (offsetNorthMetres - from.offsetNorthMetres) ** 2,
      )
    );
  }
}
