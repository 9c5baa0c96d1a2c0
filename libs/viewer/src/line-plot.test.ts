import { expect, it } from '@jest/globals';
import { linePlot } from './line-plot.js';

it('spans the plot from the first tick to the last, with greater values higher up', () => {
  const svg = linePlot({
    x: { label: 'step', ticks: [0, 2], tickLabels: ['first', 'last'] },
    y: { label: 'score', ticks: [10, 20] },
    xs: [0, 1, 2],
    series: [{ label: 'rising', ys: [10, 15, 20] }],
  });

  expect(svg).toContain('points="64 294 332 165 600 36"');
  for (const words of ['first', 'last', '20', 'step', 'score', 'rising']) expect(svg).toContain(`>${words}<`);
});
