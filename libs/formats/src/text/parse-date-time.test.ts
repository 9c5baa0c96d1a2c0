import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { parseDateTime } from './parse-date-time.js';

it.each([
  '2024-03-05T14:30:00Z',
  '2024-03-05 14:30',
  '2024-03-05T16:00:00+01:30',
  '2024-03-05 09:30:00 -0500',
  '2024-03-05 15:30:00+01',
  '2024/3/5 2:30:00 PM',
  '20240305T143000Z',
  '20240305143000',
  'Tue, 05 Mar 2024 14:30:00 GMT',
  'March 5, 2024 14:30 UTC',
  '05-MAR-24 02.30.00.000 PM',
  'Tue Mar 05 2024 15:30:00 GMT+0100 (Central European Time)',
  '2024-03-05T15:30+01:00[Europe/Paris]',
  '2024年3月5日 14:30',
])('reads %s as half past two in UTC', (text) => {
  expect(parseDateTime(text)).toBe(Date.UTC(2024, 2, 5, 14, 30) / 1000);
});

it.each([
  '2023-02-29',
  '2024-13-01',
  '2024-03-05 25:00',
  '2024-03-05 14:30 CET',
  '05/03/2024',
  '05/03/24',
  '14:30',
])('does not guess at %s', (text) => expect(parseDateTime(text)).toBeNaN());

it('agrees with Date on ISO text', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e12 }), (milliseconds) => {
      expect(parseDateTime(new Date(milliseconds).toISOString())).toBeCloseTo(milliseconds / 1000, 5);
    }),
    { seed: 1 },
  );
});
