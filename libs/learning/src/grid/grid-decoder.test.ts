import { beforeAll, expect, it } from '@jest/globals';
import { STATUS_CODE, type Trace } from '@roadweave/core';
import { LocalProjection } from '@roadweave/geom';
import { useBackend } from '@roadweave/model';
import { buildGraph } from '@roadweave/roadgraph';
import { GridMatcher } from './grid-matcher.js';
import type { GridModel } from './grid-model.js';
import { scoreLikeliestPaths } from './likeliest-paths.js';
import { PRESETS } from './settings.js';
import { Training } from './training.js';
import { untrainedGridModel } from './untrained-model.js';
import { scoreModel } from './validation.js';

const frame = new LocalProjection(8, 50);
const eastwards = (from: number, to: number, north: number, step: number) =>
  Array.from({ length: (to - from) / step + 1 }, (_, at) => [from + at * step, north]);

/** Two one-way roads 25 m apart that are linked every 600 m, and an island. */
const LINES = {
  south: eastwards(0, 6000, 0, 100),
  north: eastwards(0, 6000, 25, 100),
  island: eastwards(0, 1000, 400, 100),
  ...Object.fromEntries(
    eastwards(600, 5400, 0, 600).map(([east]) => [
      `link${east}`,
      [
        [east, 0],
        [east, 25],
      ],
    ]),
  ),
};
const graph = buildGraph(
  Object.entries(LINES).map(([id, line]) => ({
    id,
    tags: { oneway: id.startsWith('link') ? 'no' : 'yes' },
    lonLats: frame.toDegrees(line.flat()),
  })),
);
const SETTINGS = {
  ...PRESETS.default,
  boundMetres: 40,
  longestPath: 8,
  hiddenSize: 8,
  batchSize: 8,
  pathCount: 1000,
  expansion: 1,
};

function traceOf(places: number[][], periodSeconds: number): Trace {
  return {
    id: 'test',
    lons: Float64Array.from(places, ([east]) => frame.lon(east)),
    lats: Float64Array.from(places, ([, north]) => frame.lat(north)),
    times: Float64Array.from(places, (_, at) => 1_700_000_000 + at * periodSeconds),
  };
}

let model: GridModel;
let matcher: GridMatcher;
beforeAll(async () => {
  await useBackend('wasm');
  model = untrainedGridModel(graph, 'test', SETTINGS);
  const training = new Training(model, { budget: { epochs: 1 }, steps: 0, seconds: 0, curve: [] });
  while (training.shareDone < 1) await training.step();
  matcher = new GridMatcher(model);
});

it('comes near exact Viterbi on unseen paths, which an untrained model does not', async () => {
  const ceiling = scoreLikeliestPaths(model, 200).routeAccuracy;

  expect((await scoreModel(model, 200)).routeAccuracy).toBeGreaterThan(ceiling - 0.03);
  expect((await scoreModel(untrainedGridModel(graph, 'test', SETTINGS), 200)).routeAccuracy).toBeLessThan(
    ceiling - 0.1,
  );
});

it.each([1, 10, 50])('stitches the pieces of a trace with a fix every %d s into one route', (period) => {
  const trace = traceOf(eastwards(250, 5750, 23, 10 * period), period);

  const { parts, traversals, fixes } = matcher.match(trace, { traversals: true, fixes: true });

  expect(parts).toMatchObject([{ kind: 'road', roads: ['north'], lengthMetres: expect.closeTo(5500, -1) }]);
  expect(traversals).toMatchObject([{ road: 'north', speedKmh: expect.closeTo(36, 0) }]);
  expect(Math.max(...(fixes?.distancesMetres ?? []))).toBeCloseTo(2, 1);
});

it('follows a drive from one road over to the next', () => {
  const trace = traceOf([...eastwards(100, 1200, 0, 10), [1200, 12], ...eastwards(1200, 2300, 25, 10)], 1);

  expect(matcher.match(trace).parts.map(({ roads }) => roads)).toEqual([['south', 'link1200', 'north']]);
});

it('is sure of a road that the fixes follow, and in doubt midway between two', () => {
  const doubtfulShare = (north: number) => {
    const [{ history }] = matcher.decode(traceOf(eastwards(650, 1150, north, 100), 10));
    return history.reduce((metres, { doubtMetres }) => metres + doubtMetres, 0) / 500;
  };
  const confidence = (north: number) =>
    matcher.match(traceOf(eastwards(650, 1150, north, 100), 10)).parts[0].confidence;

  expect(doubtfulShare(0)).toBeLessThan(0.05);
  expect(doubtfulShare(12.5)).toBeGreaterThan(0.25);
  expect(confidence(0)).toBeGreaterThan(0.9);
  expect(confidence(12.5)).toBeLessThan(0.7);
});

it('passes over a fix that is near no road', () => {
  const places = eastwards(100, 2000, 0, 100).with(9, [1000, -90]);

  const { parts, statuses } = matcher.match(traceOf(places, 10));

  expect(parts.map(({ roads }) => roads)).toEqual([['south']]);
  expect(statuses[9]).toBe(STATUS_CODE.outlier);
});

it('starts anew after a stretch that no road explains', () => {
  const across = [100, 160, 220, 280, 340].map((north) => [500, north]);
  const trace = traceOf([...eastwards(0, 500, 25, 50), ...across, ...eastwards(500, 1000, 400, 50)], 5);

  expect(matcher.match(trace).parts.map(({ kind, roads }) => roads[0] ?? kind)).toEqual([
    'north',
    'offroad',
    'island',
  ]);
});
