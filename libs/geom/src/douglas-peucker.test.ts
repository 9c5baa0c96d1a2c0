import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { douglasPeucker } from './douglas-peucker.js';
import { distanceToLine } from './planar-line.js';

it('keeps the corner and drops the wobble', () => {
  const line = Float64Array.of(0, 0, 5, 0.5, 10, 0, 10.5, 5, 10, 10);

  expect([...douglasPeucker(line, 1)]).toEqual([0, 0, 10, 0, 10, 10]);
});

it('keeps the far end of a line that returns to its start', () => {
  expect([...douglasPeucker(Float64Array.of(0, 0, 5, 0, 10, 0, 0, 0), 1)]).toEqual([0, 0, 10, 0, 0, 0]);
});

it('leaves no vertex farther from the result than the tolerance', () => {
  const points = fc.array(fc.tuple(fc.nat(100), fc.nat(100)), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(points, fc.nat(40), (vertices, tolerance) => {
      const simple = douglasPeucker(Float64Array.from(vertices.flat()), tolerance);
      for (const [x, y] of vertices) {
        expect(distanceToLine(simple, x, y)).toBeLessThanOrEqual(tolerance + 1e-9);
      }
    }),
    { seed: 1 },
  );
});
