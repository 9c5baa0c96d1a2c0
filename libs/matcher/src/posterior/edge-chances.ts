import type { RoadGraph } from '@roadweave/roadgraph';
import type { Arc, Candidate, Contest } from '../lattice/candidate.js';
import { PathCursor } from '../lattice/path-cursor.js';
import { chooseWay } from './contest.js';

/** The lattice holds only some of the rival paths, so the likelier of two ways keeps this many metres' lead for each nat. */
const METRES_PER_NAT = 20;

/** Turns the chances of a contest's arcs into those of its edges, which many arcs may share. */
export class EdgeChances {
  private readonly path: PathCursor;
  /** All 0 between calls. */
  private readonly chances: Float32Array;
  private readonly countedEdges: number[] = [];

  constructor(graph: RoadGraph) {
    this.path = new PathCursor(graph);
    this.chances = new Float32Array(graph.edgeCount);
  }

  /** Gives the history's steps in a contest the metres that are expected to be wrong. */
  markDoubts({ arcs }: Contest, history: readonly Candidate[]): void {
    this.count(arcs, 0, arcs.length);
    for (let { at } = arcs[0]; at <= arcs[arcs.length - 1].at; at++) {
      history[at].doubtMetres = this.sumOver(history[at], 0);
    }
    this.forget();
  }

  /**
   * Chooses the way that is expected to have the most right metres, less wrong ones: minimum Bayes risk decoding.
   * That is not always the likeliest way, since several others may share a road and outweigh it together.
   */
  chooseSurest(contest: Contest, history: Candidate[]): void {
    const { arcs } = contest;
    let end = 0;
    // Each step is counted alone, or a loop would be credited with the roads of the steps beside it.
    chooseWay(contest, history, ({ step, at, nats }) => {
      if (arcs[end]?.at === at) {
        const first = end;
        while (arcs[end]?.at === at) end++;
        this.forget();
        this.count(arcs, first, end);
      }
      // A way off the roads has no wrong metres, so it would win wherever the road is in doubt.
      if (step.observation.knownOnRoads && !step.followsRoads && step !== history[at]) return Infinity;
      return this.sumOver(step, 0.5) + METRES_PER_NAT * nats;
    });
    this.forget();
  }

  private count(arcs: readonly Arc[], first: number, end: number): void {
    for (let each = first; each < end; each++) {
      const { step, at, chance } = arcs[each];
      const startsAfresh = at === arcs[first].at || step.turnedRound;
      if (step.path) {
        if (startsAfresh) this.add(this.path.of(step).firstEdge, chance);
        for (const edge of step.path) this.add(edge, chance);
      } else if (step.isOnRoad) this.add(step.edge, chance);
    }
  }

  private add(edge: number, chance: number): void {
    if (this.chances[edge] === 0) this.countedEdges.push(edge);
    this.chances[edge] += chance;
  }

  private forget(): void {
    const { chances, countedEdges } = this;
    while (countedEdges.length > 0) chances[countedEdges.pop() as number] = 0;
  }

  /** A step's metres, each times its chance of being wrong less an allowance. */
  private sumOver(step: Candidate, allowance: number): number {
    let metres = 0;
    for (const path = this.path.of(step); path.next();) {
      metres += path.metres * (Math.max(0, 1 - this.chances[path.edge]) - allowance);
    }
    return metres;
  }
}
