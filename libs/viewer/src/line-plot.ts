import { element, legend, polyline, svgDocument, text } from './svg.js';

/** An axis that runs from its first tick to its last. */
export interface PlotAxis {
  label: string;
  ticks: readonly number[];
  /** Words to show in place of the ticks' numbers. */
  tickLabels?: readonly string[];
}

/** Series of values over shared x positions. */
export interface LinePlot {
  x: PlotAxis;
  y: PlotAxis;
  xs: readonly number[];
  series: readonly { label: string; ys: readonly number[] }[];
}

export const PLOT_SIZE = { width: 640, height: 340 };
const { width: WIDTH, height: HEIGHT } = PLOT_SIZE;
const [LEFT, RIGHT, TOP, BOTTOM] = [64, WIDTH - 40, 36, HEIGHT - 46];

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];

/** Draws a plot as an SVG document. */
export function linePlot({ x, y, xs, series }: LinePlot): string {
  const across = scaleOf(x, LEFT, RIGHT);
  const up = scaleOf(y, BOTTOM, TOP);
  const grid = { stroke: '#e3e6e9' };
  const centred = { 'text-anchor': 'middle' };
  const styled = series.map((one, index) => ({
    ...one,
    style: { stroke: COLOURS[index % COLOURS.length], 'stroke-width': 2 },
  }));
  return svgDocument(WIDTH, HEIGHT, [
    ...x.ticks.flatMap((tick, index) => [
      polyline([across(tick), TOP, across(tick), BOTTOM], grid),
      text(across(tick), BOTTOM + 18, x.tickLabels?.[index] ?? String(tick), centred),
    ]),
    ...y.ticks.flatMap((tick, index) => [
      polyline([LEFT, up(tick), RIGHT, up(tick)], grid),
      text(LEFT - 8, up(tick) + 4, y.tickLabels?.[index] ?? String(tick), { 'text-anchor': 'end' }),
    ]),
    text((LEFT + RIGHT) / 2, HEIGHT - 8, x.label, centred),
    text(-(TOP + BOTTOM) / 2, 16, y.label, { ...centred, transform: 'rotate(-90)' }),
    ...styled.flatMap(({ ys, style }) => [
      polyline(
        ys.flatMap((value, at) => [across(xs[at]), up(value)]),
        style,
      ),
      ...ys.map((value, at) =>
        element('circle', { cx: across(xs[at]), cy: up(value), r: 2.5, fill: style.stroke }),
      ),
    ]),
    legend(LEFT, 20, styled),
  ]);
}

function scaleOf({ ticks }: PlotAxis, fromPixel: number, toPixel: number): (value: number) => number {
  const [first, last] = [ticks[0], ticks[ticks.length - 1]];
  return (value) => fromPixel + ((value - first) / (last - first)) * (toPixel - fromPixel);
}
