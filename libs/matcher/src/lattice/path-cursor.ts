import { reverseOf, type RoadGraph } from '@roadweave/roadgraph';
import { type Candidate, NO_EDGES } from './candidate.js';

/** Goes along the path that leads to a candidate, edge by edge. It answers through its own fields, so as not to allocate. */
export class PathCursor {
  edge = -1;
  /** How much of the edge the step drives. */
  metres = NaN;
  /** The edge from which this one was entered, or -1 on the first; and how many ways led on from there. */
  lastEdge = -1;
  exitCount = 0;

  private to!: Candidate;
  private entered = 0;

  constructor(private readonly graph: RoadGraph) {}

  /** Stands before the first edge. A candidate that begins a part has none. */
  of(candidate: Candidate): this {
    this.to = candidate;
    this.entered = candidate.path ? -1 : 0;
    return this;
  }

  /** The edge on which the path sets out. */
  get firstEdge(): number {
    const { edge } = this.to.previous as Candidate;
    return this.to.turnedRound ? reverseOf(edge) : edge;
  }

  next(): boolean {
    const { graph, to } = this;
    const path = to.path ?? NO_EDGES;
    if (++this.entered > path.length) return false;
    let startMetres = 0;
    if (this.entered === 0) {
      const { edge, alongMetres } = to.previous as Candidate;
      this.lastEdge = -1;
      this.edge = this.firstEdge;
      startMetres = to.turnedRound ? graph.edgeMetres(edge) - alongMetres : alongMetres;
    } else {
      const { edgeHead, firstExitOfNode } = graph.arrays;
      this.lastEdge = this.edge;
      this.exitCount = firstExitOfNode[edgeHead[this.edge] + 1] - firstExitOfNode[edgeHead[this.edge]];
      this.edge = path[this.entered - 1];
    }
    this.metres = (this.entered === path.length ? to.alongMetres : graph.edgeMetres(this.edge)) - startMetres;
    return true;
  }
}
