import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { Matcher } from '@roadweave/matcher';
import { buildGraph } from '@roadweave/roadgraph';
import { degrade, generateTown, Random, simulateDrives } from '@roadweave/simulate';
import { chooseModel, startMatcher } from '../methods.js';
import { adaptModel } from './adapt-model.js';

const folder = mkdtempSync(join(tmpdir(), 'adapt-'));
afterAll(() => rmSync(folder, { recursive: true }));

function writeFleet(name, graph) {
  const traces = Array.from(
    simulateDrives(graph, { count: 40, periodSeconds: 10, sigmaMetres: 3, seed: 1 }),
    ({ trace }) => trace,
  );
  const rows = traces.flatMap(({ id, times, lons, lats }) =>
    Array.from(times, (time, fix) => [id, time, lons[fix], lats[fix]].join()),
  );
  writeFileSync(join(folder, name), ['trace,time,lon,lat', ...rows].join('\n'));
  return { file: join(folder, name), traces };
}

it('goes on where it was stopped, and ends as an unbroken run does', async () => {
  const network = { graph: buildGraph(generateTown({ blocks: 8, seed: 1 })) };
  const { file } = writeFleet('fleet.csv', network.graph);
  const [whole, broken] = ['whole', 'broken'].map((name) => join(folder, name));
  const adapt = (into, options) => adaptModel(network, into, { traces: [file], ...options });
  const stopping = (shareDone) => {
    if (shareDone > 0.8) throw new Error('stopped');
  };
  const shares = [];

  await expect(adapt(broken, { onProgress: stopping })).rejects.toThrow('stopped');
  await expect(adapt(broken)).rejects.toThrow('not finished');
  await expect(adapt(broken, { resume: true, seed: 2 })).rejects.toThrow('another seed');
  const report = await adapt(broken, { resume: true, onProgress: (share) => shares.push(share) });

  expect(shares[0]).toBeGreaterThan(0.75);
  expect(report).toEqual(await adapt(whole));
  expect(readFileSync(join(broken, 'model.rwm')).equals(readFileSync(join(whole, 'model.rwm')))).toBe(true);
  expect(existsSync(join(broken, 'checkpoint.rwm'))).toBe(false);
}, 300_000);

const railway = {
  graph: buildGraph(
    generateTown({ blocks: 8, seed: 1 }).map((way) => ({ ...way, tags: { railway: 'rail' } })),
    { profile: 'rail' },
  ),
};

it('teaches trains nothing from simulated drives', async () => {
  await expect(adaptModel(railway, join(folder, 'simulated'))).rejects.toThrow('would mislead trains');
  expect(existsSync(join(folder, 'simulated'))).toBe(false);
});

it('gives trains the matches of hmm where adapting gains nothing', async () => {
  const { file, traces } = writeFleet('trains.csv', railway.graph);
  const model = join(folder, 'trains');
  const thinned = traces.map((trace) =>
    degrade(trace, { periodSeconds: 60, sigmaMetres: 10 }, new Random(1)),
  );

  const { gained } = await adaptModel(railway, model, { traces: [file], minutes: 0 });

  const matcher = await startMatcher(railway.graph, await chooseModel({ model }, railway));
  expect(gained).toBe(false);
  expect(matcher.matchAll(thinned)).toEqual(new Matcher(railway.graph).matchAll(thinned));
}, 120_000);
