import { expect, it } from '@jest/globals';
import { InputError } from './input-error.js';

it('names the file, the place and the cause', () => {
  expect(new InputError('no latitude', { file: 'a.csv', place: 'line 3' }).message).toBe(
    'a.csv, line 3: no latitude',
  );
  expect(new InputError('no latitude').message).toBe('no latitude');
});

it("keeps users' control characters off the terminal", () => {
  expect(new InputError('bad id "a\r\nb\u001b[2J"', { file: 'x\n.csv' }).message).toBe(
    'x .csv: bad id "a b [2J"',
  );
});
