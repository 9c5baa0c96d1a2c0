import { deflateSync } from 'node:zlib';
import type { Country } from './country.js';

/** As the writers of real extracts do. */
const ITEMS_PER_BLOCK = 8000;
/** Most nodes of a real extract belong to buildings and land, not to roads. */
export const NODES_PER_VERTEX = 5;

function* inBlocks<Item>(items: Iterable<Item>): Generator<Item[]> {
  let block: Item[] = [];
  for (const item of items) {
    if (block.push(item) < ITEMS_PER_BLOCK) continue;
    yield block;
    block = [];
  }
  if (block.length > 0) yield block;
}

export function* asGeoJson(country: Country): Generator<Buffer> {
  let opening = '{"type":"FeatureCollection","features":[\n';
  for (const roads of inBlocks(country.roads())) {
    const features = roads.map(({ id, tags, nodeIds, lonLats }) => {
      const coordinates = nodeIds.map((_, at) => lonLats.slice(2 * at, 2 * at + 2));
      return JSON.stringify({
        type: 'Feature',
        properties: { id, ...tags },
        geometry: { type: 'LineString', coordinates },
      });
    });
    yield Buffer.from(opening + features.join(',\n'));
    opening = ',\n';
  }
  yield Buffer.from('\n]}\n');
}

/** Nodes, ways, then relations. The field numbers are those of OSM's `osmformat.proto`. */
export function* asOsmPbf(country: Country): Generator<Buffer> {
  const nodeIdOf = (vertex: number): number => NODES_PER_VERTEX * vertex;
  yield fileBlock('OSMHeader', nested(4, Buffer.from('OsmSchema-V0.6')));
  for (let first = 1; first <= country.vertexCount; first += ITEMS_PER_BLOCK / NODES_PER_VERTEX) {
    const [ids, lons, lats]: number[][] = [[], [], []];
    for (let vertex = first; ids.length < ITEMS_PER_BLOCK && vertex <= country.vertexCount; vertex++) {
      const [lon, lat] = country.position(vertex);
      for (let other = 0; other < NODES_PER_VERTEX; other++) {
        ids.push(nodeIdOf(vertex) + other);
        lons.push(Math.round(1e7 * lon) + 1000 * other);
        lats.push(Math.round(1e7 * lat) + 1000 * other);
      }
    }
    yield dataBlock(() => [nested(2, deltas(1, ids), deltas(8, lats), deltas(9, lons))]);
  }
  for (const roads of inBlocks(country.roads())) {
    yield dataBlock((texts) =>
      roads.map(({ id, tags, nodeIds }) =>
        nested(3, ...described(Number(id), tags, texts), deltas(8, nodeIds.map(nodeIdOf))),
      ),
    );
  }
  const tags = { type: 'restriction', restriction: 'no_left_turn' };
  for (const restrictions of inBlocks(country.restrictions())) {
    yield dataBlock((texts) =>
      restrictions.map(({ from, via, to }) => {
        const members = [
          texts(8, ['from', 'via', 'to']),
          deltas(9, [from, nodeIdOf(via), to]),
          packed(10, [1, 0, 1]),
        ];
        return nested(4, ...described(via, tags, texts), ...members);
      }),
    );
  }
}

/** A field of texts, as their places in the block's table. */
type Texts = (field: number, texts: string[]) => Buffer;

function described(id: number, tags: object, texts: Texts): Buffer[] {
  return [varints([8, id]), texts(2, Object.keys(tags)), texts(3, Object.values(tags))];
}

function dataBlock(groupOf: (texts: Texts) => Buffer[]): Buffer {
  const table = new Map([['', 0]]);
  const placeOf = (text: string): number => table.get(text) ?? table.set(text, table.size).size - 1;
  const group = groupOf((field, texts) => packed(field, texts.map(placeOf)));
  const entries = [...table.keys()].map((text) => nested(1, Buffer.from(text)));
  return fileBlock('OSMData', Buffer.concat([nested(1, ...entries), nested(2, ...group)]));
}

function fileBlock(type: string, content: Buffer): Buffer {
  const blob = Buffer.concat([varints([16, content.length]), nested(3, deflateSync(content, { level: 1 }))]);
  const header = Buffer.concat([nested(1, Buffer.from(type)), varints([24, blob.length])]);
  return Buffer.concat([Buffer.of(0, 0, 0, header.length), header, blob]);
}

function varints(values: number[]): Buffer {
  const bytes: number[] = [];
  for (let value of values) {
    for (; value > 127; value = Math.floor(value / 128)) bytes.push((value & 127) | 128);
    bytes.push(value);
  }
  return Buffer.from(bytes);
}

function nested(field: number, ...parts: Buffer[]): Buffer {
  return Buffer.concat([
    varints([8 * field + 2, parts.reduce((sum, { length }) => sum + length, 0)]),
    ...parts,
  ]);
}

function packed(field: number, values: number[]): Buffer {
  return nested(field, varints(values));
}

function deltas(field: number, values: number[]): Buffer {
  const steps = values.map((value, at) => value - (values[at - 1] ?? 0));
  return packed(
    field,
    steps.map((step) => (step < 0 ? -2 * step - 1 : 2 * step)),
  );
}
