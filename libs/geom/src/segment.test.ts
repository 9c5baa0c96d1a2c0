import { expect, it } from '@jest/globals';
import { distanceToSegment } from './segment.js';

it('measures to the inside of a segment, to its nearer end, or to a point', () => {
  expect(distanceToSegment(-5, 2, 10, 0)).toBe(2);
  expect(distanceToSegment(3, 4, 10, 0)).toBe(5);
  expect(distanceToSegment(-13, 4, 10, 0)).toBe(5);
  expect(distanceToSegment(3, 4, 0, 0)).toBe(5);
});
