import type { RoadGraph } from '@roadweave/roadgraph';

/** A road's offset from the traces is measured at knots that are at most this far apart. */
const KNOT_SPACING_METRES = 25;

/** The number of equal spans between a link's knots. Its first and last knots are its nodes. */
export function spanCountOf(graph: RoadGraph, link: number): number {
  return Math.max(1, Math.ceil(graph.edgeMetres(2 * link) / KNOT_SPACING_METRES));
}

export function spanMetresOf(graph: RoadGraph, link: number): number {
  // Two nodes at one place still make a link.
  return Math.max(0.01, graph.edgeMetres(2 * link)) / spanCountOf(graph, link);
}
