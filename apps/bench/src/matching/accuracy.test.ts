import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { accuracyTable } from './accuracy.js';
import { withDataSet } from './data-set.js';

const folder = mkdtempSync(join(tmpdir(), 'roadweave-set-'));
afterAll(() => rmSync(folder, { recursive: true }));

const lineFile = (properties, coordinates) =>
  JSON.stringify({
    type: 'FeatureCollection',
    features: [{ type: 'Feature', properties, geometry: { type: 'LineString', coordinates } }],
  });

it('scores a set in the uniform layout against its truth, and names what a folder lacks', async () => {
  await expect(withDataSet(folder, accuracyTable)).rejects.toThrow('a set needs traces.csv');

  writeFileSync(
    join(folder, 'network.geojson'),
    lineFile({ id: 1 }, [
      [1, 0],
      [1.02, 0],
    ]),
  );
  writeFileSync(join(folder, 'traces.csv'), 'trace,time,lon,lat\na,1700000000,1,0\na,1700000060,1.005,0\n');
  expect(await withDataSet(folder, accuracyTable)).toContain('| As recorded | no truth |');

  writeFileSync(
    join(folder, 'truth.geojson'),
    lineFile({ trace: 'a' }, [
      [1, 0],
      [1.02, 0],
    ]),
  );
  expect(await withDataSet(folder, accuracyTable)).toContain('| As recorded | 25.00 |');
});
