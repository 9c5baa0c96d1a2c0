import { expect, it } from '@jest/globals';
import { InputError } from '@roadweave/core';
import fc from 'fast-check';
import { average, AVERAGING_METHODS, type AveragingOptions } from './average.js';
import { line } from './testing/roads.js';

it('gives as medoid the middle pass, whichever way it runs', () => {
  const middle = line(10, 1, 5, 1, 0, 1);

  expect(average([line(0, 0, 10, 0), line(0, 3, 10, 3), middle], { method: 'medoid' }).line).toEqual(middle);
});

it('finds the medoid of more passes than it compares each with', () => {
  const lanes = Array.from({ length: 129 }, (_, y) => line(0, y, 1000, y));

  expect(Math.abs(average(lanes, { method: 'medoid' }).line[1] - 64)).toBeLessThanOrEqual(1);
});

it.each(AVERAGING_METHODS)('%s gives a single pass back', (method) => {
  const corner = line(0, 0, 100, 0, 100, 100);

  expect(average([corner], { method }).line).toEqual(corner);
});

it.each(AVERAGING_METHODS)('%s refuses a set of identical points', (method) => {
  expect(() => average([line(3, 4, 3, 4), line(3, 4)], { method })).toThrow(InputError);
});

it.each(AVERAGING_METHODS)('%s answers any scribble with a finite line or an InputError', (method) => {
  const scribble = fc.array(fc.tuple(fc.nat(4), fc.nat(4)), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(fc.array(scribble, { minLength: 1, maxLength: 5 }), (set) => {
      let result;
      try {
        result = average(
          set.map((points) => line(...points.flat())),
          { method },
        );
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        return;
      }
      expect(result.line.length).toBeGreaterThanOrEqual(4);
      expect([...result.line, ...(result.spreads ?? [])].every(Number.isFinite)).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it.each<[string, Float64Array[], AveragingOptions]>([
  ['there are no passes', [], {}],
  ['pass 1: expected x, y pairs, but got 3 values', [line(0, 0), line(0, 0, 1)], {}],
  ['pass 0: NaN is not a usable coordinate', [line(0, NaN)], {}],
  ['from 0 to 1, but is -1', [line(0, 0, 1, 1)], { method: 'napoco', epsilon: -1 }],
  ['got 2 weights for 1 passes', [line(0, 0, 1, 1)], { weights: [1, 1] }],
  ['above 0, but is 0', [line(0, 0, 1, 1)], { weights: [0] }],
  ['one of robust, napoco, medoid, but is mean', [line(0, 0, 1, 1)], { method: 'mean' as never }],
])('says "%s"', (message, set, options) => {
  expect(() => average(set, options)).toThrow(message);
});
