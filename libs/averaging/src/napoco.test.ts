import { expect, it } from '@jest/globals';
import { napoco } from './napoco.js';
import { line } from './testing/roads.js';

const eastwards = line(0, 0, 10, 0);
const westwards = line(10, 2, 0, 2);
const bent = line(0, 2, 5, 4, 10, 2);

it('turns opposite passes round before it takes centroids', () => {
  expect(napoco([eastwards, westwards])).toEqual(line(0, 1, 10, 1));
});

it('folds opposite passes into a point when reversal is off', () => {
  expect(napoco([eastwards, westwards], { reverse: false })).toEqual(line(5, 1, 5, 1));
});

it('pairs points by index alone when passes differ in length', () => {
  expect(napoco([eastwards, bent], { epsilon: 0 })).toEqual(line(0, 1, 7.5, 2, 10, 2));
});

it('interpolates the shorter pass when alignment is on', () => {
  expect(napoco([eastwards, bent], { epsilon: 0, align: true })).toEqual(line(0, 1, 5, 2, 10, 1));
});

it('takes epsilon as a share of the extent', () => {
  expect(napoco([bent], { epsilon: 0.19 })).toEqual(bent);
  expect(napoco([bent], { epsilon: 0.21 })).toEqual(line(0, 2, 10, 2));
  expect(napoco([bent], { epsilon: 0.21, extent: 1 })).toEqual(bent);
});
