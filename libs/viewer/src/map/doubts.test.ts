import { expect, it } from '@jest/globals';
import { LocalProjection } from '@roadweave/geom';
import { findDoubts } from './doubts.js';
import { MeasuredLine } from './measured-line.js';
import { traceConfidence, traceView } from './trace-view.js';

const FRAME = new LocalProjection(8, 50);
const numbersOf = (line: string) => line.split(' ').map((point) => point.split(',').map(Number));
const positionOf = ([east, north]: number[]) => [FRAME.lon(east), FRAME.lat(north)];
const textOf = (line: number[][]) =>
  line.map((position) => [...FRAME.toMetres(position)].map((metres) => Math.round(metres) + 0)).join(' ');

const partOf = (line: string, more = {}) => ({
  geometry: { coordinates: numbersOf(line).map(positionOf) },
  properties: { trace: 'van', kind: 'road', part: 0, confidence: 1, lengthMetres: 1000, flags: [], ...more },
});

/** Each fix is its snapped place in metres, then its confidence unless that is 1, and its distance unless that is 3. */
const fixesOf = (places: string) =>
  numbersOf(places).map((place) => ({
    part: 0,
    snapped: { position: positionOf(place), confidence: place[2] ?? 1, distanceMetres: place[3] ?? 3 },
  }));

const NO_EVENTS = { flagged: [], stops: [] };

function doubtsOf(line: string, places: string, properties = {}) {
  const part = partOf(line, properties);
  const measured = new MeasuredLine(part.geometry.coordinates);
  return findDoubts([part], places ? fixesOf(places) : [], NO_EVENTS).map(
    ({ confidence, fromMetres, toMetres }) => {
      const vertices = textOf(measured.between(fromMetres, toMetres)).split(' ');
      return `${confidence.toFixed(2)}: ${[...new Set(vertices)].join(' ')}`;
    },
  );
}

it('doubts no sure step, however long, roundabout or far from its fixes', () => {
  expect(doubtsOf('0,0 100,0 100,150 150,150 150,0 3000,0', '0,0 90,0 160,0 200,0,0.95,90 3000,0')).toEqual(
    [],
  );
});

it('doubts the way that leads to an unsure fix, and no more of its part', () => {
  expect(doubtsOf('0,0 200,0 200,200', '0,0 100,0 200,50,0.3 200,200', { confidence: 0.7 })).toEqual([
    '0.30: 100,0 200,0 200,50',
  ]);
});

it('joins unsure steps in a row, and weighs them by their lengths', () => {
  expect(doubtsOf('0,0 900,0', '0,0 100,0 400,0,0.8 400,0 500,0,0.4 700,0 900,0,0.5')).toEqual([
    '0.70: 100,0 500,0',
    '0.50: 700,0 900,0',
  ]);
});

it('doubts the right pass over a road that is driven twice', () => {
  const fixes = fixesOf('0,0 100,0 90,0 300,0 600,0 300,0 100,0,0.5 0,0');

  expect(findDoubts([partOf('0,0 600,0 0,0')], fixes, NO_EVENTS)).toMatchObject([
    { fromMetres: expect.closeTo(900, 0), toMetres: expect.closeTo(1100, 0) },
  ]);
});

it('judges a part without snapped fixes as a whole', () => {
  expect(doubtsOf('0,0 500,0', '', { confidence: 0.6 })).toEqual(['0.60: 0,0 500,0']);
  expect(doubtsOf('0,0 500,0', '', { confidence: 0.95 })).toEqual([]);
});

const CLOSE = '0,0 300,0,0.5 600,0,0.5 900,0';
const PARKED = { lengthMetres: 60, start: '1970-01-01T00:01:00Z', end: '1970-01-01T00:40:00Z' };

it.each([
  ['standing', 2100, PARKED, CLOSE],
  ['short', undefined, { lengthMetres: 60 }, CLOSE],
  ['noisy', 20, {}, '0,0 100,0 200,0 300,0,0.5,20 400,0'],
  ['sparse', 500, {}, '0,0 50,0 100,0 600,0,0.5 650,0'],
  ['irregular', undefined, {}, '0,0 700,0 900,0,0.5'],
  ['rivals', undefined, {}, CLOSE],
  ['near-roads', undefined, { kind: 'offroad' }, CLOSE],
])('gives a doubtful stretch the cause %s', (cause, amount, properties, places) => {
  const doubts = findDoubts([partOf('0,0 1000,0', properties)], fixesOf(places), {
    stops: [{ startTime: 0, endTime: 2160 }],
    flagged: [{ part: 0, flag: 'wrong-way', fromMetres: 800, toMetres: 850 }],
  });

  expect(doubts.map((doubt) => [doubt.cause, doubt.amount && Math.round(doubt.amount)])).toEqual([
    [cause, amount],
  ]);
});

it("weighs a trace's confidence by the lengths of its parts", () => {
  const parts = [
    { confidence: 1, lengthMetres: 300 },
    { confidence: 0.2, lengthMetres: 100 },
  ];
  expect(traceConfidence(parts)).toBeCloseTo(0.8);
  expect(traceConfidence([{ confidence: 0.5, lengthMetres: 0 }])).toBe(0.5);
});

it('shows an even sample of a very long trace, and tells its true size', () => {
  const fixes = Array.from({ length: 50_000 }, (_, row) => ({ row }));

  const view = traceView([partOf('0,0 100,0')], fixes);

  expect([view.fixCount, view.fixes.length, view.fixes.at(-1).row]).toEqual([50_000, 16_667, 49_998]);
});
