import { expect, it } from '@jest/globals';
import { routePicture } from './route-picture.js';

const lonLats = Float64Array.of(8, 50, 8, 50.01);
const trace = { id: '<b>van</b>', lons: Float64Array.of(8, NaN, 8), lats: Float64Array.of(50, NaN, 50.01) };
const picture = (part) =>
  routePicture([{ trace, match: { parts: [{ confidence: 1, flags: [], ...part }] } }], () => [lonLats]);

it('draws a route north up over its roads, with a dot for each fix that has a position', () => {
  const svg = picture({ kind: 'road', lonLats, flags: ['gap'] });
  expect(svg.match(/points="360 692 360 28"/g)).toHaveLength(2);
  expect(svg.match(/<circle/g)).toHaveLength(2);
  expect(svg).toContain('&#60;b&#62;van&#60;/b&#62;, gap');
});

it('frames an unmatched trace by its fixes', () => {
  expect(picture({ kind: 'unmatched', lonLats: new Float64Array() })).toContain('<circle cx="360" cy="28"');
});
