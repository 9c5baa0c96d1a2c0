import { expect, it } from '@jest/globals';
import { frechetDistance, pickVertices } from '@roadweave/geom';
import { PathCorpus, type PathCorpusOptions } from './path-corpus.js';

/** A square of 6 x 6 points, 100 m apart, on two-way streets. */
const POINTS = Array.from({ length: 36 }, (_, point) => [100 * (point % 6), 100 * Math.floor(point / 6)]);
const SUCCESSORS = POINTS.map(([x, y]) =>
  [...POINTS.keys()].filter((to) => Math.hypot(POINTS[to][0] - x, POINTS[to][1] - y) === 100),
);
const METRES = Float64Array.from(POINTS.flat());
const OPTIONS: PathCorpusOptions = {
  seed: 1,
  shortestPath: 5,
  longestPath: 8,
  pathCount: 4000,
  expansion: 1,
  sigmaMetres: 10,
  boundMetres: 40,
  validationShare: 0.1,
  side: 'training',
};

function draw(batchCount: number, size: number, changes: Partial<PathCorpusOptions> = {}) {
  const corpus = new PathCorpus(SUCCESSORS, METRES, { ...OPTIONS, ...changes });
  return Array.from({ length: batchCount }, (_, batch) => corpus.batch(batch, size)).flat();
}

it('makes simple, connected paths of every length asked for', () => {
  const paths = draw(4, 50).map(({ path }) => path);

  expect(new Set(paths.map(({ length }) => length))).toEqual(new Set([5, 6, 7, 8]));
  for (const path of paths) {
    expect(new Set(path).size).toBe(path.length);
    path.slice(1).forEach((point, before) => expect(SUCCESSORS[path[before]]).toContain(point));
  }
});

it('adds noise of the given sigma', () => {
  const errors = draw(4, 200).flatMap(({ path, fixesMetres }) => [
    ...pickVertices(METRES, path).map((value, at) => fixesMetres[at] - value),
  ]);

  expect(Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0) / errors.length)).toBeCloseTo(10, 0);
});

it('keeps each copy within the Fréchet bound', () => {
  const distances = draw(4, 100, { boundMetres: 15 }).map(({ path, fixesMetres }) =>
    frechetDistance(pickVertices(METRES, path), fixesMetres),
  );

  expect(Math.max(...distances)).toBeLessThanOrEqual(15);
  expect(Math.max(...distances)).toBeGreaterThan(14);
});

it('shows each copy of each path once in an epoch, and the same ones in the next in another order', () => {
  const shown = draw(2 * 4 * 3, 4, { pathCount: 16, expansion: 3 });
  const [first, second] = [shown.slice(0, 48), shown.slice(48)].map((epoch) =>
    epoch.map(({ fixesMetres }) => fixesMetres.join()),
  );

  expect(new Set(shown.map(({ path }) => path.join())).size).toBe(16);
  expect(new Set(first).size).toBe(48);
  expect(new Set(second)).toEqual(new Set(first));
  expect(second).not.toEqual(first);
});

it('never trains on a validation path, whatever the seed', () => {
  const heldOut = new Set(draw(4, 500, { side: 'validation' }).map(({ path }) => path.join()));
  const trained = [1, 2].flatMap((seed) => draw(4, 1000, { seed }));

  expect(heldOut.size).toBeGreaterThan(500);
  expect(trained.filter(({ path }) => heldOut.has(path.join()))).toEqual([]);
});

it('gives the same batches for the same seed only', () => {
  expect(draw(2, 5)).toEqual(draw(2, 5));
  expect(draw(2, 5, { seed: 2 })).not.toEqual(draw(2, 5));
});

it('says so if the network has no path that long', () => {
  expect(() => draw(1, 1, { shortestPath: 37, longestPath: 37 })).toThrow('too few paths of 37 points');
});
