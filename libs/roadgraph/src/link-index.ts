import { firstAtLeast } from '@roadweave/core';
import { METRES_PER_DEGREE, metresPerLonDegree, wrapDegrees } from '@roadweave/geom';
import RBush, { type BBox } from 'rbush';
import { boxAround } from './box.js';
import type { RoadGraph } from './road-graph.js';
import { forEachTile, westOfTile } from './tiles.js';

/** Longitudes count from the tile's west side, which makes the antimeridian a place like any other. */
type LinkBox = BBox & { link: number };

/** Bounds a thread's memory on a large map. */
const MOST_TREES = 4096;

/** Finds links by place. A tile gets its small tree when a search first touches it. */
export class LinkIndex {
  private readonly trees = new Map<number, RBush<LinkBox>>();

  constructor(private readonly graph: RoadGraph) {}

  /** The links whose bounding box comes within `radiusMetres` of a place, ascending. */
  near(lon: number, lat: number, radiusMetres: number): number[] {
    const lonDegrees = Math.min(180, radiusMetres / metresPerLonDegree(lat));
    const minY = lat - radiusMetres / METRES_PER_DEGREE;
    const maxY = lat + radiusMetres / METRES_PER_DEGREE;
    const links = new Set<number>();
    forEachTile([lon - lonDegrees, minY, lon + lonDegrees, maxY], (key) => {
      const x = wrapDegrees(lon - westOfTile(key));
      const boxes = this.treeOf(key)?.search({ minX: x - lonDegrees, minY, maxX: x + lonDegrees, maxY });
      for (const { link } of boxes ?? []) links.add(link);
    });
    return [...links].sort((a, b) => a - b);
  }

  private treeOf(key: number): RBush<LinkBox> | undefined {
    const known = this.trees.get(key);
    if (known) return known;
    const { tileKeys, firstLinkOfTile, tileLinks } = this.graph.arrays;
    const tile = firstAtLeast(tileKeys, key);
    if (tileKeys[tile] !== key) return undefined;

    const links = tileLinks.subarray(firstLinkOfTile[tile], firstLinkOfTile[tile + 1]);
    const tree = new RBush<LinkBox>().load(Array.from(links, (link) => this.boxOf(link, westOfTile(key))));
    if (this.trees.size === MOST_TREES) this.trees.clear();
    this.trees.set(key, tree);
    return tree;
  }

  private boxOf(link: number, westLon: number): LinkBox {
    const { graph } = this;
    const { firstVertexOfLink } = graph.arrays;
    const xOf = (vertex: number): number => wrapDegrees(graph.vertexLon(vertex) - westLon);
    const yOf = (vertex: number): number => graph.vertexLat(vertex);
    const { minX, minY, maxX, maxY } = boxAround(
      firstVertexOfLink[link],
      firstVertexOfLink[link + 1],
      xOf,
      yOf,
    );
    return { minX, minY, maxX, maxY, link };
  }
}
