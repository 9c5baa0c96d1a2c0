import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { LocalProjection } from '@roadweave/geom';
import { roadsToGeoJson } from '@roadweave/roadgraph';
import { centreOfNetwork } from './centre-of-network.js';

const folder = mkdtempSync(join(tmpdir(), 'roadweave-centre-'));
afterAll(() => rmSync(folder, { recursive: true }));

it('keeps the roads in the middle, under a grid of 10 m cells', async () => {
  const frame = new LocalProjection(8, 50);
  const roads = [-5000, -100, 0, 195, 5000].map((north) => ({
    id: String(north),
    tags: {},
    lonLats: frame.toDegrees([0, north, 50, north]),
  }));
  const file = join(folder, 'network.geojson');
  writeFileSync(file, JSON.stringify(roadsToGeoJson(roads)));

  const { network, gridSize } = await centreOfNetwork(file, 6);

  expect([0, 1, 2].map((road) => network.graph.roadId(road))).toEqual(['0', '-100', '195']);
  expect([network.roadCount, gridSize]).toEqual([3, 30]);
});
