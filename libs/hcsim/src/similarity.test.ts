import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { cSim, geographicHcSim, hcSim } from './similarity.js';

const line = (...values: number[]) => Float64Array.from(values);

it('counts a neighbouring cell as agreement, and one two cells away as none', () => {
  expect(cSim(line(0, 0, 9, 0), line(0, 1, 9, 1), 1)).toBe(1);
  expect(cSim(line(0, 0, 9, 0), line(0, 2, 9, 2), 1)).toBe(0);
});

it('gives a line of half the length its five cells and the one that they touch', () => {
  expect(cSim(line(0, 0, 9, 0), line(0, 0, 4, 0), 1)).toBe(6 / 10);
});

it('rounds a point on a cell border up', () => {
  expect(cSim(line(0, 0), line(1.49, 0), 1)).toBe(1);
  expect(cSim(line(0, 0), line(1.5, 0), 1)).toBe(0);
});

it('joins vertices diagonally, also left of and below the origin', () => {
  // Of the five cells from (-4, -4) to (0, 0), the point has one and touches one.
  expect(cSim(line(-4, -4, 0, 0), line(0, 0), 1)).toBe(2 / 5);
});

it('averages six cell sizes, of which three forgive a gap of 0.04', () => {
  expect(hcSim(line(0, 0, 1, 0), line(0, 0.04, 1, 0.04))).toBe(0.5);
});

it('is symmetric, lies between 0 and 1, and gives a line 1 against itself', () => {
  const unit = fc.double({ min: 0, max: 1, noNaN: true });
  const lines = fc
    .array(fc.tuple(unit, unit), { minLength: 1, maxLength: 4 })
    .map((points) => line(...points.flat()));
  fc.assert(
    fc.property(lines, lines, (a, b) => {
      expect(hcSim(a, b)).toBe(hcSim(b, a));
      expect(Math.abs(hcSim(a, b) - 0.5)).toBeLessThanOrEqual(0.5);
      expect(hcSim(a, a)).toBe(1);
    }),
    { seed: 1, numRuns: 30 },
  );
});

it('scales geographic lines by metres, across the antimeridian too', () => {
  // At 60° north, 0.02° of longitude is as long as 0.01° of latitude, so the gap is 0.04 of the length.
  expect(geographicHcSim([179.99, 60, -179.99, 60], [179.99, 60.0004, -179.99, 60.0004])).toBe(0.5);
});

it('refuses lines that are empty or far outside the unit square', () => {
  expect(() => hcSim(line(), line(0, 0))).toThrow('has no points');
  expect(() => hcSim(line(0, 0), line(0, 0, 5e6, 0))).toThrow('a coordinate is 5000000');
  expect(() => hcSim(line(0, NaN), line(0, 0))).toThrow('a coordinate is NaN');
});
