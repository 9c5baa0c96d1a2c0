import { expect, it } from '@jest/globals';
import { distanceToLine, planarLength, type PlanarLine, reversedLine } from '@roadweave/geom';
import fc from 'fast-check';
import { average } from '../average.js';
import { gapBetween, line, pass, passes, road } from '../testing/roads.js';

const ROADS = {
  'a U': road([150, 0], [110, 180], [150, 0]),
  'a U with legs 20 m apart': road([200, 0], [31, 180], [200, 0]),
  hairpins: road([100, 0], [70, 170], [100, 0], [70, -170], [100, 0]),
  'a near-ring': road([400, 345]),
  'a closed ring': road([400, 360]),
  'a figure of eight': road([60, 0], [283, 270], [120, 0], [283, -270], [60, 0]),
  'a gentle bend': road([400, 8]),
};
const U = ROADS['a U'];

const shifted = (points: PlanarLine, x: number, y: number) =>
  points.map((value, at) => value + (at % 2 ? y : x));
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 6));

function expectRoad(set: PlanarLine[], truth: PlanarLine, withinMetres = 1) {
  const result = average(set);
  expect(gapBetween(result.line, truth)).toBeLessThan(withinMetres);
  expect(Math.abs(planarLength(result.line) / planarLength(truth) - 1)).toBeLessThan(0.12);
  return result;
}

it.each(Object.entries(ROADS))('finds %s from passes in both directions', (_, truth) => {
  expect(expectRoad(passes(truth, 12), truth).rejected).toEqual([]);
});

it('puts the line midway between two-point passes, and reports their spread', () => {
  const { line: middle, spreads = [] } = average([line(0, 1, 100, 1), line(100, -1, 0, -1)]);

  expect([...middle]).toEqual(near(0, 0, 100, 0));
  expect([...spreads]).toEqual(near(1, 1));
});

it('reports a wider spread where the passes fan out', () => {
  const { spreads = [] } = average([line(0, 0, 100, 1), line(0, 0, 100, -1)]);

  expect(spreads[1]).toBeGreaterThan(2 * spreads[0]);
});

it('gives a pass of three times the weight three times the say', () => {
  const { line: nearer } = average([line(0, 0, 100, 0), line(0, 1, 100, 1)], { weights: [3, 1] });

  expect(nearer[1]).toBeCloseTo(0.25, 2);
});

it('runs the way most passes do', () => {
  const westwards = [line(100, 1, 0, 1), line(100, -1, 0, -1)];

  expect([...average([line(0, 0, 100, 0), ...westwards]).line]).toEqual(near(100, 0, 0, 0));
});

it('gives a pass one say however many fixes it has', () => {
  const dense = Array.from({ length: 101 }, (_, x) => [x, 1]).flat();

  expect(average([line(...dense), line(0, -1, 100, -1)]).line[1]).toBeCloseTo(0, 1);
});

it('ignores repeated fixes', () => {
  expect([...average([line(0, 1, 0, 1, 100, 1, 100, 1), line(0, -1, 100, -1)]).line]).toEqual(
    near(0, 0, 100, 0),
  );
});

it('rejects a pass on a parallel road and one that crosses', () => {
  const set = [shifted(pass(U, 0), 30, 200), line(70, -100, 70, 0, 70, 100, 70, 200), ...passes(U, 10)];

  expect(expectRoad(set, U).rejected).toEqual([
    { pass: 0, reason: 'outlier' },
    { pass: 1, reason: 'outlier' },
  ]);
});

it('rejects parked vehicles even when they are the majority', () => {
  const jitter = Array.from({ length: 200 }, (_, at) => 10 + Math.sin(at * at));
  const parked = Array.from({ length: 20 }, () => line(...jitter));

  const { rejected } = expectRoad([...parked, ...passes(U, 10)], U);

  expect(rejected).toEqual(parked.map((_, index) => ({ pass: index, reason: 'stationary' })));
});

it('leaves no knot where every pass waits', () => {
  const waiting = passes(U, 10).map((points) => {
    const wait = Array.from({ length: 120 }, (_, at) => points[20 + (at % 2)] + 3 * Math.sin(at * at));
    return line(...points.subarray(0, 22), ...wait, ...points.subarray(22));
  });

  expectRoad(waiting, U);
});

it('ignores wild fixes, even if every pass has one', () => {
  const spiked = passes(U, 10).map((points, index) => points.with(6 * index, 5000));

  expect(expectRoad(spiked, U).rejected).toEqual([]);
});

it('keeps no detour, though every pass makes one somewhere', () => {
  const truth = road([1500, 40]);
  const detoured = passes(truth, 10).map((points, index) =>
    points.map(
      (value, at) =>
        value + (at % 2 ? 70 * Math.exp(-(((points[at - 1] - 200 - 110 * index) / 35) ** 2)) : 0),
    ),
  );

  const { line: result } = average(detoured);

  for (let at = 0; at < result.length; at += 2) {
    expect(distanceToLine(truth, result[at], result[at + 1])).toBeLessThan(3);
  }
});

it('joins passes that each cover a third of the road', () => {
  const truth = ROADS.hairpins;
  const thirds = passes(truth, 20, (index) => ({ from: (index % 5) / 6, to: (index % 5) / 6 + 1 / 3 }));

  expectRoad(thirds, truth, 1.5);
});

it('does not follow one pass that drives on, nor one that turns back', () => {
  const drivesOn = pass(road([150, 0], [110, 180], [500, 0]), 0);
  const turnsBack = line(...pass(U, 2), ...reversedLine(pass(U, 4)));

  expectRoad([drivesOn, turnsBack, ...passes(U, 10)], U);
});

it('cuts no corners when most passes have a fix only every 80 m', () => {
  const truth = ROADS.hairpins;

  const set = passes(truth, 16, (index) => ({ stepMetres: index % 4 ? 80 : 3 }));

  expect(gapBetween(average(set).line, truth)).toBeLessThan(2);
});

it('goes once round a ring that the passes join anywhere', () => {
  const twoLaps = road([800, 720]);

  expectRoad(
    passes(twoLaps, 12, (index) => ({ from: index / 24, to: index / 24 + 0.5 })),
    ROADS['a closed ring'],
  );
});

it('gives the same line when its input is shifted, turned and scaled', () => {
  const sets = fc
    .tuple(fc.constantFrom(...Object.values(ROADS)), fc.integer({ min: 2, max: 20 }))
    .map(([truth, count]) => passes(truth, count, (index) => ({ from: index % 3 === 2 ? 0.4 : 0 })));
  const shifts = fc.integer({ min: -10_000, max: 10_000 });
  fc.assert(
    fc.property(
      sets,
      fc.nat(359),
      fc.integer({ min: -20, max: 20 }),
      shifts,
      shifts,
      (set, degrees, zoom, x, y) => {
        const scale = 1.7 ** zoom;
        const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
        const moved = (points: PlanarLine) =>
          points.map(
            (value, at) =>
              scale * (cos * value + (at % 2 ? sin * points[at - 1] + y : x - sin * points[at + 1])),
          );

        const expected = moved(average(set).line);
        const actual = average(set.map(moved)).line;

        expect(actual).toHaveLength(expected.length);
        actual.forEach((value, at) => expect(value / scale).toBeCloseTo(expected[at] / scale, 5));
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});
