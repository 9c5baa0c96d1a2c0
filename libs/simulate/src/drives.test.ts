import { expect, it } from '@jest/globals';
import { distanceMetres, lineLengthMetres, LocalProjection } from '@roadweave/geom';
import { buildGraph } from '@roadweave/roadgraph';
import { degrade } from './degrade.js';
import { simulateDrives } from './drives.js';
import { Random } from './random.js';
import { chooseRoute } from './route-choice.js';
import { generateTown } from './town.js';

const graph = buildGraph(generateTown({ motorways: true }));
const drives = (options) => [...simulateDrives(graph, { count: 20, ...options })];

it('gives the same drives for a seed, and others for another', () => {
  expect(drives({ seed: 4 })).toEqual(drives({ seed: 4 }));
  expect(drives({ seed: 5 })[0].truth).not.toEqual(drives({ seed: 4 })[0].truth);
});

it('records an exact receiver along the whole truth, at road speeds and the period asked for', () => {
  for (const { trace, truth } of drives({ sigmaMetres: 0, periodSeconds: 0.5 })) {
    const { lons, lats, times } = trace;
    const stepsMetres = [...lons.subarray(1)].map((lon, at) =>
      distanceMetres(lons[at], lats[at], lon, lats[at + 1]),
    );
    expect([lons[0], lats[0], lons.at(-1), lats.at(-1)]).toEqual(
      [...truth.subarray(0, 2), ...truth.subarray(-2)].map((value) => expect.closeTo(value, 7)),
    );
    expect(stepsMetres.reduce((sum, metres) => sum + metres) / lineLengthMetres(truth)).toBeCloseTo(1, 1);
    expect(Math.max(...stepsMetres) / 0.5).toBeLessThan(151 / 3.6);
    expect(times[3] - times[0]).toBe(1.5);
  }
});

it('errs by sigma on each axis', () => {
  const exact = drives({ sigmaMetres: 0 });
  const errors = drives({ sigmaMetres: 10 }).flatMap(({ trace }, drive) =>
    [...trace.lons].flatMap((lon, fix) => [
      ...new LocalProjection(exact[drive].trace.lons[fix], exact[drive].trace.lats[fix]).toMetres([
        lon,
        trace.lats[fix],
      ]),
    ]),
  );
  expect(Math.abs(Math.hypot(...errors) / Math.sqrt(errors.length) - 10)).toBeLessThan(1);
});

it('never drives against a one-way', () => {
  const edges = [0, 40, 400].flatMap((start) => chooseRoute(graph, start, 200, new Random(start)));
  expect(edges.length).toBeGreaterThan(30);
  expect(edges.filter((state) => !graph.isLegal(graph.edgeOfState(state)))).toEqual([]);
});

it('drives on a network of one road', () => {
  const lane = buildGraph([{ id: 'lane', tags: { oneway: 'yes' }, lonLats: [0, 1, 0.01, 1] }]);
  const [{ truth }] = simulateDrives(lane, { count: 1 });
  expect(truth[2]).toBeGreaterThan(truth[0]);
});

it('thins a trace to a period, and keeps its last fix', () => {
  const column = Float64Array.of(0, 4, 9, 10, 19, 21, 22);
  const { times, lons } = degrade(
    { id: 'a', lons: column, lats: column, times: column },
    { periodSeconds: 10, sigmaMetres: 0 },
    new Random(1),
  );
  expect([[...times], [...lons]]).toEqual([
    [0, 10, 21, 22],
    [0, 10, 21, 22],
  ]);
});
