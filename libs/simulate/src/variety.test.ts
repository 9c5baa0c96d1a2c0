import { expect, it } from '@jest/globals';
import { buildGraph } from '@roadweave/roadgraph';
import { mislog } from './logger-faults.js';
import { drawFaultyMap } from './map-faults.js';
import { Random } from './random.js';
import { StreetBias } from './street-bias.js';
import { generateTown } from './town.js';
import { drawJourney, drawRecording } from './variety.js';

const town = generateTown({ blocks: 30 });
const graph = buildGraph(town);
const seconds = Float64Array.from({ length: 3601 }, (_, second) => second);
const hour = { id: 'hour', lons: seconds, lats: seconds, times: seconds };
const PERFECT = { lossChance: 0, dropoutsPerHour: 0, tickSeconds: 1 };

it('draws journeys that are connected and legal, some with U-turns, and records them in finite places', () => {
  const random = new Random(1);
  const { edgeHead } = graph.arrays;
  let uTurns = 0;
  for (let count = 0; count < 40; count++) {
    const journey = drawJourney(graph, random);
    const edges = journey.pieces.map(({ edge }) => edge);
    uTurns += edges.filter((edge, at) => edge === (edges[at - 1] ^ 1)).length;
    const { lons, lats } = drawRecording(graph, journey, { reception: 'canyon', periodSeconds: 10 }, random);

    expect(edges.every((edge) => graph.isLegal(edge))).toBe(true);
    expect(edges.slice(1).map((edge) => edgeHead[edge ^ 1])).toEqual(
      edges.slice(0, -1).map((edge) => edgeHead[edge]),
    );
    expect([...lons, ...lats].every(Number.isFinite)).toBe(true);
  }
  expect(uTurns).toBeGreaterThan(0);
});

it('biases a fix across its street, never along it', () => {
  const offset = [0, 0];
  new StreetBias(10, new Random(1)).addTo(offset, 90, 10, 60);

  expect(offset[0]).toBeCloseTo(0);
  expect(Math.abs(offset[1])).toBeGreaterThan(0.1);
});

it('falls silent for a while at a time, but keeps both ends', () => {
  const { times } = mislog(hour, { ...PERFECT, dropoutsPerHour: 10 }, new Random(1));
  const gaps = times
    .slice(1)
    .map((time, at) => time - times[at])
    .filter((gap) => gap > 1);

  expect([times[0], times.at(-1)]).toEqual([0, 3600]);
  expect(gaps.length).toBeGreaterThan(2);
  expect(Math.min(...gaps)).toBeGreaterThan(14);
});

it('cuts times to the minute, or leaves them out', () => {
  const timesWith = (tickSeconds) => [
    ...mislog(hour, { ...PERFECT, tickSeconds }, new Random(1)).times.subarray(59, 62),
  ];

  expect(timesWith(60)).toEqual([0, 60, 60]);
  expect(timesWith(NaN)).toEqual([NaN, NaN, NaN]);
});

it('draws a map that lacks a few roads and, if asked, all classes', () => {
  const roads = generateTown({ blocks: 60 });
  const map = drawFaultyMap(roads, false, new Random(1));

  expect(map.length).toBeLessThan(roads.length);
  expect(map.length).toBeGreaterThan(0.99 * roads.length);
  expect(map.some(({ tags }) => tags.highway)).toBe(false);
});
