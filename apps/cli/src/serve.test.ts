import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it } from '@jest/globals';
import { COMMAND, commandLine } from './testing/command-line.js';

const ROAD = {
  type: 'Feature',
  id: 'main',
  properties: {},
  geometry: {
    type: 'LineString',
    coordinates: [
      [10, 0],
      [10.01, 0],
    ],
  },
};
const { folder, read, roadweave } = commandLine({
  'road.geojson': JSON.stringify({ type: 'FeatureCollection', features: [ROAD] }),
  'van.csv': 'lon,lat\n10.001,0.00002\n10.003,0.00002\n',
});

it('serves the routes that match writes, and exits with 0 on Ctrl-C', async () => {
  const server = spawn(
    process.execPath,
    [COMMAND, 'serve', 'road.geojson', '--port', '0', '--threads', '1'],
    { cwd: folder },
  );
  const exited = once(server, 'exit');
  try {
    const url = String(await once(server.stdout, 'data'))
      .replace('Listening on ', '')
      .trim();

    const reply = await fetch(`${url}/v1/match?filename=van.csv`, { method: 'POST', body: read('van.csv') });

    expect((await reply.json()).features).toEqual(
      JSON.parse(roadweave('match', 'road.geojson', 'van.csv').stdout).features,
    );
  } finally {
    server.kill('SIGINT');
  }
  expect(await exited).toEqual([0, null]);
});
