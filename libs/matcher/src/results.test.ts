import { FIX_STATUSES, type TraceMatch } from '@roadweave/core';
import { describe, expect, it } from '@jest/globals';
import { lineLengthMetres } from '@roadweave/geom';
import fc from 'fast-check';
import { drive, type Fix, grid, noisy, outline, type Point, scene, START_TIME } from './testing/scene.js';

const street = scene({
  a: ['0,0 100,0 200,0', { name: 'Acre Lane', highway: 'tertiary' }],
  b: '200,300 200,0',
  c: '200,300 900,300',
});
const statusesOf = ({ statuses }: TraceMatch) => [...statuses].map((code) => FIX_STATUSES[code]);
const rounded = (values: ArrayLike<number>) => Array.from(values, (value) => Math.round(value) + 0);
const timed = (...points: Point[]): Fix[] =>
  points.map((at, index) => ({ at, time: START_TIME + 10 * index }));

describe('a road part', () => {
  it("follows the network's vertices from the first fix to the last", () => {
    const [part] = street.match(timed([40, 3], [150, -4], [203, 120])).parts;
    expect(rounded(street.frame.toMetres(part.lonLats))).toEqual([40, 0, 100, 0, 200, 0, 200, 120]);
    expect(part).toMatchObject({
      roads: ['a', 'b'],
      lengthMetres: expect.closeTo(280, 1),
      startTime: START_TIME,
      endTime: START_TIME + 20,
    });
  });

  it('is sure of the only way, and in doubt between two equal ones', () => {
    const diamond = scene({
      in: '-50,0 0,0',
      north: '0,0 400,150 800,0',
      south: '0,0 400,-150 800,0',
      out: '800,0 850,0',
    });
    const sparse = drive('-40,0 0,0 400,150 800,0 840,0', { periodSeconds: 120 });
    expect(diamond.match(sparse).parts[0].confidence).toBeCloseTo(0.55, 1);
    expect(diamond.match(drive('-40,0 0,0 400,150 800,0 840,0')).parts[0].confidence).toBeGreaterThan(0.99);
  });
});

describe("a fix's confidence", () => {
  const diamond = scene({
    in: '-600,0 0,0',
    north: '0,0 400,150 800,0',
    south: '0,0 400,-150 800,0',
    out: '800,0 1400,0',
  });
  const across = [-500, -300, -100, 900, 1100, 1300].map((east) => ({
    at: [east, 0],
    time: START_TIME + east / 10,
  }));

  it('is low only at the end of the step that has two equal ways', () => {
    const { fixes } = diamond.match(across, { fixes: true });
    expect(Array.from(fixes.confidences, (confidence) => confidence > 0.9)).toEqual([
      true,
      true,
      true,
      false,
      true,
      true,
    ]);
    expect(fixes.confidences[3]).toBeCloseTo(0.6, 1);
    expect(fixes.confidences[0]).toBe(fixes.confidences[1]);
  });

  it("gives the part's, as a mean by length", () => {
    const { fixes, parts } = diamond.match(across, { fixes: true });
    const rightMetres = fixes.confidences.reduce(
      (sum, confidence, fix) => sum + confidence * (fixes.routeMetres[fix] - fixes.routeMetres[fix - 1] || 0),
      0,
    );
    expect(rightMetres / parts[0].lengthMetres).toBeCloseTo(parts[0].confidence, 4);
  });

  it("is its step's if thinning left it out, and its part's off the roads", () => {
    const match = street.match(drive('10,2 190,2 190,-400'), { fixes: true });
    const ofPart = (part: number) =>
      match.fixes.confidences.filter((_, fix) => match.fixes.parts[fix] === part);
    expect(match.parts.map(({ kind }) => kind)).toEqual(['road', 'offroad']);
    expect(Math.min(...ofPart(0))).toBeGreaterThan(0.8);
    expect(new Set(ofPart(0)).size).toBeLessThan(ofPart(0).length / 2);
    expect(new Set(ofPart(1))).toEqual(new Set([match.parts[1].confidence]));
  });
});

describe('a trace without a route', () => {
  const swapped = street.traceOf(drive('0,0 200,0'));
  it.each([
    ['no fix has a position', street.traceOf([])],
    ['no fix has a position', street.traceOf(timed([NaN, 0], [NaN, 0]))],
    ['only one fix', street.traceOf(timed([50, 0]))],
    ['no road within 200 m of the fixes', street.traceOf(drive('0,-5000 500,-5000'))],
    ['latitude and longitude look swapped', { ...swapped, lons: swapped.lats, lats: swapped.lons }],
  ])('says why: %s', (reason, trace) => {
    const match = street.matcher.match(trace, {
      fixes: true,
      traversals: true,
      stops: true,
      splitAfterMinutes: 5,
    });
    expect(match.parts).toMatchObject([{ kind: 'unmatched', reason }]);
    expect(statusesOf(match)).not.toContain('matched');
  });

  it('is off the roads if it comes near them', () => {
    expect(outline(street.match(drive('0,-100 150,-120 150,-600')))).toBe('offroad');
  });

  it('is refused if its columns differ in length', () => {
    expect(() => street.matcher.match({ ...swapped, times: new Float64Array(3) })).toThrow(
      'trace test: it has 21 lons but 3 times',
    );
  });
});

describe('snapped fixes', () => {
  it('come in recorded order, with the offset along the road as it is drawn', () => {
    const recorded = timed(
      [40, 3],
      [NaN, NaN],
      [150, -4],
      [9000, 9000],
      [205, 120],
      [200, 200],
      [201, 280],
    ).reverse();
    const match = street.match(recorded, { fixes: true });
    expect(statusesOf(match)).toEqual([
      'matched',
      'matched',
      'matched',
      'outlier',
      'matched',
      'invalid',
      'matched',
    ]);
    expect(match.fixes?.roads).toEqual(['b', 'b', 'b', undefined, 'a', undefined, 'a']);
    expect(rounded(match.fixes?.offsetsMetres ?? [])).toEqual([20, 100, 180, NaN, 150, NaN, 40]);
    expect(rounded(match.fixes?.distancesMetres ?? [])).toEqual([1, 0, 5, NaN, 4, NaN, 3]);
    expect(rounded(match.fixes?.confidences ?? [])).toEqual([1, 1, 1, NaN, 1, NaN, 1]);
  });

  it('include those that thinning left out', () => {
    const { fixes } = street.match(drive('10,2 190,2'), { fixes: true });
    expect(rounded(fixes?.offsetsMetres ?? [])).toEqual(Array.from({ length: 19 }, (_, at) => 10 + 10 * at));
  });
});

describe('traversals', () => {
  const rows = (fixes: Fix[]) =>
    street
      .match(fixes, { traversals: true })
      .traversals?.map(({ road, direction, metres, entryTime, exitTime, speedKmh }) => [
        road,
        direction,
        ...rounded([metres, entryTime - START_TIME, exitTime - START_TIME, speedKmh]),
      ]);

  it("are timed by the fixes' clock, waits included", () => {
    expect(rows(drive(['50,0 200,0 200,100', 30, '200,300 400,300'], { periodSeconds: 2 }))).toEqual([
      ['a', 'forward', 150, 0, 15, 36],
      ['b', 'backward', 300, 15, 75, 18],
      ['c', 'forward', 200, 75, 95, 36],
    ]);
  });

  it('count each direction of a U-turn', () => {
    expect(rows(drive('300,300 700,300 500,300'))).toEqual([
      ['c', 'forward', 400, 0, 40, 36],
      ['c', 'backward', 200, 40, 60, 36],
    ]);
  });

  it('keep a true speed where the clock jumps back', () => {
    const fixes = drive('300,300 700,300').map((fix, at) => ({
      ...fix,
      time: fix.time - (at > 20 ? 3600 : 0),
    }));
    expect(rows(fixes)).toEqual([['c', 'forward', 400, 0, -3560, 36]]);
  });

  it('have no speed where a logger that counts its fixes lost some', () => {
    const counted = timed(
      [20, 0],
      [120, 0],
      [200, 20],
      [200, 120],
      [200, 220],
      [220, 300],
      [320, 300],
      [800, 300],
      [880, 300],
    );
    expect(rows(counted)?.map((row) => row.at(-1))).toEqual([36, 36, NaN]);
    expect(outline(street.match(counted))).toBe('a b c (gap)');
  });

  it('have no times or speed without a clock', () => {
    expect(rows(drive('300,300 700,300').map((fix) => ({ ...fix, time: NaN })))).toEqual([
      ['c', 'forward', 400, NaN, NaN, NaN],
    ]);
  });
});

describe('a day with stops', () => {
  const day = noisy(drive(['20,0 100,0', 600, '200,0 200,100', 45, '200,300 400,300', 200, '800,300']), 1);
  const near = (value: number) => expect.closeTo(value, -1);

  it('lists where, when and how long, but not a wait at the lights', () => {
    const { stops = [] } = street.match(day, { stops: true });
    expect(stops).toMatchObject([
      { road: 'a', name: 'Acre Lane', startTime: near(START_TIME + 8), seconds: near(600) },
      { road: 'c', startTime: near(START_TIME + 713), seconds: near(200) },
    ]);
    expect([...street.frame.toMetres([stops[0].lon, stops[0].lat])]).toEqual([near(100), near(0)]);
  });

  it('finds a stop during which the logger was off', () => {
    const silent = day.filter(({ time }) => time < START_TIME + 12 || time > START_TIME + 604);
    expect(street.match(silent, { stops: true, stopMinutes: 5 }).stops).toMatchObject([
      { road: 'a', seconds: near(600) },
    ]);
  });

  it('is one trip unless it is split, and then keeps every fix', () => {
    const match = street.match(day, { splitAfterMinutes: 5, fixes: true });
    expect(outline(street.match(day))).toBe('a b c');
    expect(outline(match)).toBe('a | a b c');
    expect(match.parts).toMatchObject([
      { trip: 0, part: 0, endTime: near(START_TIME + 8) },
      { trip: 1, part: 1, startTime: near(START_TIME + 608) },
    ]);
    expect(new Set(statusesOf(match))).toEqual(new Set(['matched']));
    expect(match.fixes?.roads[300]).toBe('a');
  });

  it('is split at a silence too, with nothing drawn across it', () => {
    const evening = drive('500,300 800,300').map((fix) => ({ ...fix, time: fix.time + 1200 }));
    expect(outline(street.match([...drive('20,0 180,0'), ...evening], { splitAfterMinutes: 15 }))).toBe(
      'a | c',
    );
  });
});

describe("the receiver's own columns", () => {
  const twoWays = scene({ north: '0,0 0,12 1000,12 1000,0', south: '0,0 0,-12 1000,-12 1000,0' });

  it('let accurate fixes outvote inaccurate ones', () => {
    const fixes = drive('100,0 900,0', { periodSeconds: 10 }).map(({ at: [east], time }, index) =>
      index % 2 === 0 && index < 8
        ? { at: [east, 11], time, accuracy: 4 }
        : { at: [east, -12], time, accuracy: 40 },
    ) as Fix[];
    expect(outline(twoWays.match(fixes.map(({ at, time }) => ({ at, time }))))).toBe('south');
    expect(outline(twoWays.match(fixes))).toBe('north');
  });

  const fork = scene({ in: '-900,0 0,0', on: '0,0 300,0', side: '0,0 0,300' });
  const approach = drive('-850,0 5,0', { periodSeconds: 20 }).map((fix, at, all) =>
    at === all.length - 1 ? { ...fix, at: [6, 6] as Point } : fix,
  );
  const headed = (last: number, others = 90) =>
    approach.map((fix, at) => ({
      ...fix,
      heading: at === approach.length - 1 ? last : others + at,
      speed: 36,
    }));

  it('let the heading choose between roads that are equally near', () => {
    expect(outline(fork.match(headed(90)))).toBe('in on');
    expect(outline(fork.match(headed(2)))).toBe('in side');
  });

  it('are ignored where they contradict the positions', () => {
    expect(outline(fork.match(headed(2, 270)))).toBe('in on');
  });

  it("let the speed tell a parked vehicle's wandering from a drive", () => {
    const place = scene({ main: '-500,0 0,0 500,0', side: '0,0 0,100' });
    const wandering = drive(['-300,0 0,0', 20, '0,55 0,0', 20, '300,0'], { metresPerSecond: 5 });
    const reported = wandering.map((fix) => ({ ...fix, speed: fix.at[0] === 0 ? 0 : 18 }));
    expect(outline(place.match(wandering))).toBe('main side main (u-turn)');
    expect(outline(place.match(reported))).toBe('main');
  });
});

it('estimates the noise of a sparse trace from its distance to the roads', () => {
  const road = scene({ long: '0,0 30000,0' });
  const noiseOf = (jitterMetres: number) =>
    road.match(noisy(drive('0,0 30000,0', { periodSeconds: 30 }), 1, { jitterMetres })).noiseMetres;
  expect(noiseOf(1)).toBe(5);
  expect(noiseOf(30)).toBeGreaterThan(20);
  expect(noiseOf(30)).toBeLessThan(40);
});

it('accounts for any fixes at all, along lines that keep to the roads, whatever was matched before', () => {
  const town = scene(grid(4, 150));
  const metres = fc.oneof(
    { weight: 20, arbitrary: fc.integer({ min: -100, max: 700 }) },
    fc.constantFrom(NaN, 40_000),
  );
  const step = fc.record({
    at: fc.tuple(metres, metres),
    seconds: fc.constantFrom(NaN, -500, 0, 1, 30, 30, 60, 4000),
  });
  const asked = { fixes: true, traversals: true, stops: true };
  const property = fc.property(
    fc.array(step, { maxLength: 25, size: 'max' }),
    fc.constantFrom(undefined, 5),
    (steps, splitAfterMinutes) => {
      let time = START_TIME;
      const fixes = steps.map(({ at, seconds }) => ({
        at,
        time: Number.isNaN(seconds) ? NaN : (time += seconds),
      }));
      const match = town.match(fixes, { ...asked, splitAfterMinutes });

      expect(match.parts.map(({ part }) => part)).toEqual([...match.parts.keys()]);
      expect(match.fixes?.roads.map((road) => road !== undefined)).toEqual(
        statusesOf(match).map((status) => status === 'matched'),
      );
      for (const { kind, lonLats, lengthMetres, confidence } of match.parts) {
        expect(lineLengthMetres(lonLats)).toBeCloseTo(lengthMetres, 0);
        expect(confidence >= 0 && confidence <= 1).toBe(true);
        const xy = kind === 'road' ? rounded(town.frame.toMetres(lonLats)) : [];
        for (let at = 2; at < xy.length; at += 2) {
          expect(
            [0, 1].some((axis) => xy[at + axis] === xy[at + axis - 2] && xy[at + axis] % 150 === 0),
          ).toBe(true);
        }
      }
      expect(scene(grid(4, 150)).match(fixes, { ...asked, splitAfterMinutes })).toEqual(match);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});
