import { isBackward, linkOf, type RoadGraph } from '@roadweave/roadgraph';

/** A network as a directed graph of *points*: every vertex of a road is one, and roads share those where they meet. */
export class RoadPoints {
  readonly count: number;
  /** Degrees, interleaved as `lon0, lat0, ...`. */
  readonly lonLats: Float64Array;
  /** For each point, those that one legal step leads to. */
  readonly successors: readonly (readonly number[])[];
  private readonly pointOfVertex: Uint32Array;

  constructor(private readonly graph: RoadGraph) {
    const { firstVertexOfLink, edgeHead, nodeCoordinates, vertexAlongMetres } = graph.arrays;
    this.pointOfVertex = new Uint32Array(vertexAlongMetres.length);
    let count = nodeCoordinates.length / 2;
    for (let link = 0; link < graph.edgeCount / 2; link++) {
      const [first, last] = [firstVertexOfLink[link], firstVertexOfLink[link + 1] - 1];
      this.pointOfVertex[first] = edgeHead[2 * link + 1];
      this.pointOfVertex[last] = edgeHead[2 * link];
      for (let vertex = first + 1; vertex < last; vertex++) this.pointOfVertex[vertex] = count++;
    }
    this.count = count;
    this.lonLats = new Float64Array(2 * count);
    this.pointOfVertex.forEach((point, vertex) => {
      this.lonLats[2 * point] = graph.vertexLon(vertex);
      this.lonLats[2 * point + 1] = graph.vertexLat(vertex);
    });
    this.successors = this.findSuccessors();
  }

  /** A link's points, in the order in which it is drawn. */
  ofLink(link: number): Uint32Array {
    const { firstVertexOfLink } = this.graph.arrays;
    return this.pointOfVertex.subarray(firstVertexOfLink[link], firstVertexOfLink[link + 1]);
  }

  /** The point of a link that is nearest to the place `metres` along it. */
  nearestOnLink(link: number, metres: number): number {
    const { firstVertexOfLink, vertexAlongMetres } = this.graph.arrays;
    const isPastMiddle = (vertex: number): boolean =>
      2 * metres > vertexAlongMetres[vertex] + vertexAlongMetres[vertex + 1];
    let vertex = firstVertexOfLink[link];
    while (vertex + 1 < firstVertexOfLink[link + 1] && isPastMiddle(vertex)) vertex++;
    return this.pointOfVertex[vertex];
  }

  private findSuccessors(): number[][] {
    const successors = Array.from({ length: this.count }, (): number[] => []);
    for (let edge = 0; edge < this.graph.edgeCount; edge++) {
      if (!this.graph.isLegal(edge)) continue;
      const drawn = this.ofLink(linkOf(edge));
      const points = isBackward(edge) ? drawn.toReversed() : drawn;
      for (let at = 1; at < points.length; at++) {
        const known = successors[points[at - 1]];
        if (!known.includes(points[at])) known.push(points[at]);
      }
    }
    return successors;
  }
}
