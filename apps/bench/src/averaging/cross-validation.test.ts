import { expect, it } from '@jest/globals';
import { bestTrial, crossValidatedScores, TUNINGS } from './cross-validation.js';

const goodOnEvenSets = { tuning: TUNINGS[0], scores: [9, 1, 9, 1] };
const goodOnOddSets = { tuning: TUNINGS[1], scores: [2, 7, 2, 7] };

it('never lets a set choose the constants that it is scored with', () => {
  expect(crossValidatedScores([goodOnEvenSets, goodOnOddSets], 2)).toEqual([2, 1, 2, 1]);
});

it('picks the best mean over all sets unless told otherwise', () => {
  expect(bestTrial([goodOnOddSets, goodOnEvenSets])).toBe(goodOnEvenSets);
});
