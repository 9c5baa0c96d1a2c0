import { EdgeFlag, type Probe, reverseOf, type RoadGraph } from '@roadweave/roadgraph';
import FlatQueue from 'flatqueue';

/** Turning round counts as this much further, so that it is not taken for a short cut. */
const U_TURN_METRES = 50;

/** Dijkstra's search over legal turns. It keeps its arrays from one search to the next. */
export class ShortestDrives {
  private readonly queue = new FlatQueue<number>();
  /** For each state: the search that last reached it, the metres to its edge's start, and the state before. */
  private readonly reachedIn: Uint32Array;
  private readonly metres: Float64Array;
  private readonly before: Int32Array;
  private searchCount = 0;

  constructor(private readonly graph: RoadGraph) {
    this.reachedIn = new Uint32Array(graph.stateCount);
    this.metres = new Float64Array(graph.stateCount);
    this.before = new Int32Array(graph.stateCount);
  }

  /**
   * The ways from the end of an edge onto some others.
   *
   * @param goal - Stands near the targets. No way is followed that cannot get to it in `mostMetres`.
   * @returns For each target that was reached, the edges entered, ending with it.
   */
  find(start: number, targets: ReadonlySet<number>, goal: Probe, mostMetres: number): Map<number, number[]> {
    const { graph, queue } = this;
    const found = new Map<number, number[]>();
    this.searchCount++;
    queue.clear();
    this.turnFrom(start, -1, 0);
    while (queue.length > 0 && found.size < targets.size) {
      const metres = queue.peekValue() as number;
      const state = queue.pop() as number;
      if (metres > this.metres[state]) continue;
      const edge = graph.edgeOfState(state);
      if (targets.has(edge) && !found.has(edge)) found.set(edge, this.edgesUpTo(state));
      const atEndMetres = metres + graph.edgeMetres(edge);
      if (atEndMetres + goal.metresToNode(graph.arrays.edgeHead[edge]) <= mostMetres) {
        this.turnFrom(state, state, atEndMetres);
      }
    }
    return found;
  }

  private turnFrom(state: number, recordedAs: number, metres: number): void {
    const { graph } = this;
    const { edgeHead, firstExitOfNode, exits } = graph.arrays;
    const edge = graph.edgeOfState(state);
    for (let exit = firstExitOfNode[edgeHead[edge]]; exit < firstExitOfNode[edgeHead[edge] + 1]; exit++) {
      const next = graph.stateAfter(state, exits[exit]);
      if (next < 0 || !canDrive(graph, exits[exit])) continue;
      const nextMetres = exits[exit] === reverseOf(edge) ? metres + U_TURN_METRES : metres;
      if (this.reachedIn[next] === this.searchCount && this.metres[next] <= nextMetres) continue;
      this.reachedIn[next] = this.searchCount;
      this.metres[next] = nextMetres;
      this.before[next] = recordedAs;
      this.queue.push(next, nextMetres);
    }
  }

  private edgesUpTo(last: number): number[] {
    const edges: number[] = [];
    for (let state = last; state >= 0; state = this.before[state]) edges.push(this.graph.edgeOfState(state));
    return edges.reverse();
  }
}

/** A mended slip road is not on the map, but real drives cross it. */
export function canDrive(graph: RoadGraph, edge: number): boolean {
  return (graph.arrays.edgeFlags[edge] & (EdgeFlag.WRONG_WAY | EdgeFlag.OFF_LIMITS)) === 0;
}
