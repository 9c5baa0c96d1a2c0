import type { Road } from '@roadweave/core';
import { EdgeFlag } from './graph-arrays.js';
import { groupItems } from './grouping.js';
import { lineOf, wholeEdge } from './pieces.js';
import type { RoadGraph } from './road-graph.js';

/** Puts a graph's roads back together from their links. */
export class WholeRoads {
  private readonly groups: { starts: Uint32Array; members: Uint32Array };

  constructor(private readonly graph: RoadGraph) {
    const { linkRoad } = graph.arrays;
    const roadCount = linkRoad.reduce((count, road) => Math.max(count, road + 1), 0);
    this.groups = groupItems(linkRoad.length, roadCount, (link) => linkRoad[link]);
  }

  /** A road's links in the order in which it is drawn. */
  linksOf(road: number): number[] {
    const { starts, members } = this.groups;
    const { linkOffsetMetres } = this.graph.arrays;
    return [...members.subarray(starts[road], starts[road + 1])].sort(
      (a, b) => linkOffsetMetres[a] - linkOffsetMetres[b],
    );
  }

  lineOf(road: number): Float64Array {
    return lineOf(
      this.graph,
      this.linksOf(road).map((link) => wholeEdge(this.graph, 2 * link)),
    );
  }

  /** The roads that came from the input, with the tags that the graph remembers. */
  *[Symbol.iterator](): Iterator<Road> {
    const { graph } = this;
    const { edgeFlags, edgeSpeedKmh } = graph.arrays;
    for (let road = 0; road + 1 < this.groups.starts.length; road++) {
      const edge = 2 * this.linksOf(road)[0];
      if (edgeFlags[edge] & EdgeFlag.MENDED) continue;
      const oneway =
        edgeFlags[edge] & EdgeFlag.ONE_WAY ? 'yes' : edgeFlags[edge] & EdgeFlag.WRONG_WAY ? '-1' : 'no';
      const maxspeed = edgeSpeedKmh[edge] > 0 ? String(edgeSpeedKmh[edge]) : undefined;
      const tags = {
        name: graph.roadName(road) || undefined,
        highway: graph.roadClass(road) || undefined,
        oneway,
        maxspeed,
      };
      yield { id: graph.roadId(road), tags, lonLats: this.lineOf(road) };
    }
  }
}
