import { expect, it } from '@jest/globals';
import { type AveragePanel, averagePicture } from './average-picture.js';

const northEast = Float64Array.of(0, 0, 100, 100);
const panel: AveragePanel = { title: 'road', passes: [], line: northEast };
// With margins of 28 pixels, this leaves one pixel for each unit.
const layout = { panelPixels: 156 };

it('draws north at the top, with a scale bar of a round length', () => {
  const svg = averagePicture([{ ...panel, unit: 'm' }], layout);

  expect(svg).toContain('points="28 128 128 28"');
  expect(svg).toContain('points="8 141 8 146 28 146 28 141"');
  expect(svg).toContain('>20 m<');
});

it('keeps its scale when a pass has a wild fix, and dashes a rejected pass', () => {
  const passes = [{ id: 'wild', line: Float64Array.of(0, 0, 9000, 0), rejected: true }];

  expect(averagePicture([{ ...panel, passes }], layout)).toMatch(
    /points="28 128 9028 128"[^>]*stroke-dasharray/,
  );
});

it('puts four sets in two rows of two', () => {
  expect(averagePicture([panel, panel, panel, panel], layout)).toContain('<svg x="156" y="156"');
});

it('shows markup in names as text', () => {
  const passes = [{ id: '</title><b>\u0000', line: northEast, rejected: false }];

  const svg = averagePicture([{ ...panel, title: 'A & "B"', passes }]);

  expect(svg).toContain('<title>&#60;/title&#62;&#60;b&#62; </title>');
  expect(svg).toContain('>A &#38; &#34;B&#34;<');
});
