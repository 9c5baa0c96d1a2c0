import { expect, it } from '@jest/globals';
import { GrowableTexts } from './growable-texts.js';

it('gives back each text after growing, whatever its script', () => {
  const texts = ['Zoë', '', '東京'.repeat(1000), '🚌'];
  const list = new GrowableTexts();

  texts.forEach((text) => list.push(text));

  expect(texts.map((_, at) => list.get(at))).toEqual(texts);
  expect([...list.starts.view()]).toEqual([0, 4, 4, 6004, 6008]);
  expect(list.bytes()).toHaveLength(6008);
});
