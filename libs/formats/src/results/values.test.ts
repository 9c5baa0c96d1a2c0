import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { isoTime } from './values.js';

it('writes times as Date does, less a fraction of zero', () => {
  fc.assert(
    fc.property(fc.integer({ min: -1e12, max: 4e12 }), (milliseconds) => {
      expect(isoTime(milliseconds / 1000)).toBe(new Date(milliseconds).toISOString().replace('.000', ''));
    }),
    { seed: 1, numRuns: 500 },
  );
});
