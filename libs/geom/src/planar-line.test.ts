import { expect, it } from '@jest/globals';
import { boundsOf } from './bounds.js';
import { centroidsByIndex } from './centroids.js';
import { frechetDistance } from './frechet.js';
import { distanceToLine, joinedLines, planarLength, reversedLine } from './planar-line.js';
import { resample } from './resample.js';

const corner = Float64Array.of(0, 0, 4, 0, 4, 4);

it('adds up the steps of a line', () => {
  expect(planarLength(Float64Array.of(0, 0, 3, 4, 0, 0))).toBe(10);
});

it('measures to the middle of a step, to an end, and to a lone vertex', () => {
  expect(distanceToLine(corner, 3, 2)).toBe(1);
  expect(distanceToLine(corner, -3, -4)).toBe(5);
  expect(distanceToLine(Float64Array.of(1, 1), 4, 5)).toBe(5);
});

it('reverses the vertices of a line but not x and y', () => {
  expect([...reversedLine(corner)]).toEqual([4, 4, 4, 0, 0, 0]);
});

it('joins lines end to end', () => {
  expect([...joinedLines([corner, Float64Array.of(5, 6)])]).toEqual([0, 0, 4, 0, 4, 4, 5, 6]);
});

it('resamples evenly round a corner and across a repeated vertex', () => {
  const repeated = Float64Array.of(0, 0, 0, 0, 4, 0, 4, 0, 4, 4);

  expect([...resample(repeated, 5)]).toEqual([0, 0, 2, 0, 4, 0, 4, 2, 4, 4]);
});

it('prolongs the first and last step when resampling past the ends', () => {
  expect([...resample(corner, 3, -1, 11)]).toEqual([-1, 0, 4, 1, 4, 7]);
});

it('resamples a lone vertex to copies of it', () => {
  expect([...resample(Float64Array.of(1, 2), 2)]).toEqual([1, 2, 1, 2]);
});

it('takes each centroid from the lines that are long enough to have that vertex', () => {
  expect([...centroidsByIndex([Float64Array.of(0, 2, 6, 2), corner])]).toEqual([0, 1, 5, 1, 4, 4]);
});

it('bounds several lines together', () => {
  expect(boundsOf([corner, Float64Array.of(-2, 1)])).toEqual({
    minX: -2,
    minY: 0,
    width: 6,
    height: 4,
    extent: 6,
  });
});

it('needs a longer Fréchet leash when one line runs the other way', () => {
  const road = Float64Array.of(0, 0, 2, 0, 4, 0);
  const beside = Float64Array.of(0, 3, 2, 3, 4, 3);

  expect(frechetDistance(road, beside)).toBe(3);
  expect(frechetDistance(road, reversedLine(beside))).toBe(5);
});
