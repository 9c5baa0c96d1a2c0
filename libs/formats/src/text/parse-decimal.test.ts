import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { parseDecimal } from './parse-decimal.js';

it('agrees with Number to the last bit, with a decimal point or comma', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^-?\d{1,10}\.\d{0,12}$/), (text) => {
      expect(parseDecimal(text)).toBe(Number(text));
      expect(parseDecimal(text.replace('.', ','))).toBe(Number(text));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it('allows padding, signs and exponents', () => {
  expect([' 1.5 ', '+2', '\u22123', '4e-2', '.5'].map(parseDecimal)).toEqual([1.5, 2, -3, 0.04, 0.5]);
});

it.each(['', ' ', '-', '.', '0x10', '1.2.3', '1,234.5', '12abc', 'Infinity'])(
  'finds no number in %j',
  (text) => {
    expect(parseDecimal(text)).toBeNaN();
  },
);
