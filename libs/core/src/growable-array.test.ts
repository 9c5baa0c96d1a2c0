import { expect, it } from '@jest/globals';
import { GrowableArray } from './growable-array.js';

it('keeps its values as it outgrows its capacity', () => {
  const column = new GrowableArray(Int32Array, 0);
  for (const value of [5, -6, 7, 8]) column.push(value);
  expect([...column.view()]).toEqual([5, -6, 7, 8]);
});
