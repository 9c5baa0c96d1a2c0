import { linkOf, reverseOf } from './graph-arrays.js';
import type { RoadGraph } from './road-graph.js';

/** At a junction, a road that turns by more than this does not go straight on. */
const STRAIGHT_RIGHT_ANGLES = 0.4;

/**
 * Joins links that go straight on into *strokes* (Thomson and Richardson, 1999). Long strokes are mostly main roads,
 * which tells them apart on a map without classes. Each is worked out when it is first asked for.
 */
export class Strokes {
  /** Two more than the answer, so that 0 is unknown. */
  private readonly onwardEdges: Int32Array;
  private readonly lengthsMetres: Uint32Array;

  constructor(private readonly graph: RoadGraph) {
    this.onwardEdges = new Int32Array(graph.edgeCount);
    this.lengthsMetres = new Uint32Array(graph.edgeCount / 2);
  }

  /** The edge that goes straight on from another, or -1. */
  onwardFrom(edge: number): number {
    return (this.onwardEdges[edge] ||= this.findOnward(edge) + 2) - 2;
  }

  /** The length of the stroke that an edge is part of. */
  metresOf(edge: number): number {
    return this.lengthsMetres[linkOf(edge)] || this.measure(edge);
  }

  private findOnward(edge: number): number {
    const { graph } = this;
    const { edgeHead, firstExitOfNode, exits } = graph.arrays;
    const [first, end] = [firstExitOfNode[edgeHead[edge]], firstExitOfNode[edgeHead[edge] + 1]];
    let [onward, leastAngles] = [-1, end - first === 2 ? Infinity : STRAIGHT_RIGHT_ANGLES];
    for (let exit = first; exit < end; exit++) {
      const next = exits[exit];
      const angles =
        graph.rightAnglesBetween(edge, next) + Number(graph.isLegal(edge) !== graph.isLegal(next));
      if (next !== reverseOf(edge) && angles < leastAngles) [onward, leastAngles] = [next, angles];
    }
    return onward;
  }

  private measure(start: number): number {
    const links = new Set([linkOf(start)]);
    for (let edge of [start, reverseOf(start)]) {
      for (let next = this.onwardFrom(edge); next >= 0; next = this.onwardFrom((edge = next))) {
        if (this.onwardFrom(reverseOf(next)) !== reverseOf(edge) || links.has(linkOf(next))) break;
        links.add(linkOf(next));
      }
    }
    // Whole metres add up alike from whichever link the walk starts.
    let metres = 0;
    for (const link of links) metres += Math.ceil(this.graph.arrays.linkMetres[link]);
    for (const link of links) this.lengthsMetres[link] = metres;
    return metres;
  }
}
