import { readdirSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { started } from './testing/program.js';

const CSV = 'lon,lat\n10.001,0.00002\n10.003,0.00002\n';

it('listens on the loopback address, matches an upload on a thread, and keeps no copy', async () => {
  const { url, temporary } = await started();

  const reply = await fetch(`${url}/v1/match?filename=van.csv`, { method: 'POST', body: CSV });

  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect((await reply.json()).features[0].properties).toMatchObject({ trace: 'van', roads: ['7'] });
  expect(readdirSync(temporary)).toEqual([]);
});
