import type { Road } from '@roadweave/core';

/** About 400 m between junctions, and a vertex every 80 m. */
const BLOCK_DEGREES = 0.004;
const SEGMENTS_PER_BLOCK = 5;
const BLOCKS_PER_ROAD = 2;
/** A junction, and the vertices on to its neighbours to the east and north. */
const VERTICES_PER_JUNCTION = 2 * SEGMENTS_PER_BLOCK - 1;
const CORNER = { lon: 5, lat: 40 };

/** A road with all that OSM would say about it. */
export interface CountryRoad extends Road {
  lonLats: number[];
  nodeIds: number[];
}

/** A grid of winding, named roads of any size. Nothing of it is held in memory. */
export class Country {
  readonly vertexCount: number;
  private readonly side: number;

  constructor(leastVertices: number) {
    const blocks = Math.sqrt(leastVertices / VERTICES_PER_JUNCTION);
    this.side = BLOCKS_PER_ROAD * Math.ceil(blocks / BLOCKS_PER_ROAD) + 1;
    this.vertexCount = VERTICES_PER_JUNCTION * this.side * this.side;
  }

  /** Of the vertex with this id, from 1. */
  position(id: number): [lon: number, lat: number] {
    const junction = Math.floor((id - 1) / VERTICES_PER_JUNCTION);
    const step = (id - 1) % VERTICES_PER_JUNCTION;
    const [east, north] = step < SEGMENTS_PER_BLOCK ? [step, 0] : [0, step - SEGMENTS_PER_BLOCK + 1];
    const x = (junction % this.side) + east / SEGMENTS_PER_BLOCK + 0.03 * Math.sin(12.9898 * id);
    const y = Math.floor(junction / this.side) + north / SEGMENTS_PER_BLOCK + 0.03 * Math.sin(78.233 * id);
    return [x, y].map(
      (blocks, axis) => Math.round(1e7 * ((axis ? CORNER.lat : CORNER.lon) + BLOCK_DEGREES * blocks)) / 1e7,
    ) as [number, number];
  }

  *roads(): Generator<CountryRoad> {
    for (let line = 0; line < this.side; line++) {
      for (let block = 0; block + 1 < this.side; block += BLOCKS_PER_ROAD) {
        yield this.road(line, block, false);
        yield this.road(line, block, true);
      }
    }
  }

  /** No left turn, at one junction in a hundred. */
  *restrictions(): Generator<{ from: number; via: number; to: number }> {
    for (let row = 10; row + 1 < this.side; row += 10) {
      for (let column = 10; column < this.side; column += 10) {
        const from = this.roadId(row, column - BLOCKS_PER_ROAD, false);
        yield { from, via: this.junctionId(row, column, false), to: this.roadId(column, row, true) };
      }
    }
  }

  private road(line: number, firstBlock: number, runsNorth: boolean): CountryRoad {
    const nodeIds = [this.junctionId(line, firstBlock, runsNorth)];
    for (let block = firstBlock; block < firstBlock + BLOCKS_PER_ROAD; block++) {
      const before = this.junctionId(line, block, runsNorth) + (runsNorth ? SEGMENTS_PER_BLOCK - 1 : 0);
      for (let step = 1; step < SEGMENTS_PER_BLOCK; step++) nodeIds.push(before + step);
      nodeIds.push(this.junctionId(line, block + 1, runsNorth));
    }
    const id = this.roadId(line, firstBlock, runsNorth);
    const tags = {
      highway: line % 10 === 0 ? 'primary' : 'residential',
      name: `${runsNorth ? 'Avenue' : 'Street'} of District ${id >> 2}`,
      maxspeed: line % 10 === 0 ? '80' : '50',
      surface: 'asphalt',
      ...(line % 7 === 3 && { oneway: 'yes' }),
    };
    return { id: String(id), tags, nodeIds, lonLats: nodeIds.flatMap((node) => this.position(node)) };
  }

  private junctionId(line: number, block: number, runsNorth: boolean): number {
    return VERTICES_PER_JUNCTION * (runsNorth ? block * this.side + line : line * this.side + block) + 1;
  }

  private roadId(line: number, firstBlock: number, runsNorth: boolean): number {
    return 2 * (line * this.side + firstBlock) + (runsNorth ? 2 : 1);
  }
}
