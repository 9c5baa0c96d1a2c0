import { expect, it } from '@jest/globals';
import { digestOf, piecesOf } from './protocol.js';

it('names equal traces alike, wherever their arrays lie', () => {
  const inside = Float64Array.of(0, 1, 2, 3).subarray(1, 3);

  expect(digestOf({ id: 'van', lons: inside })).toBe(digestOf({ id: 'van', lons: Float64Array.of(1, 2) }));
});

it('names traces apart that differ in an id, a value, or where one column ends', () => {
  const traces = [
    { id: 'van', lons: Float64Array.of(1, 2), lats: Float64Array.of(3) },
    { id: 'car', lons: Float64Array.of(1, 2), lats: Float64Array.of(3) },
    { id: 'van', lons: Float64Array.of(1, 2), lats: Float64Array.of(NaN) },
    { id: 'van', lons: Float64Array.of(1), lats: Float64Array.of(2, 3) },
  ];

  expect(new Set(traces.map(digestOf)).size).toBe(4);
});

it('cuts a network into pieces of 4 MiB and a rest', () => {
  expect(piecesOf(new SharedArrayBuffer(2 ** 23 + 8)).map(({ length }) => length)).toEqual([
    2 ** 22,
    2 ** 22,
    8,
  ]);
});
