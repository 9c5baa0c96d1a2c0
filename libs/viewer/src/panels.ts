import type { Bounds, PlanarLine } from '@roadweave/geom';
import { type Attributes, element, legend, polyline, svgDocument, text } from './svg.js';

/** The layout of a picture. By default the panels make a square. */
export interface PanelLayout {
  columns?: number;
  panelPixels?: number;
}

/** One square of a picture, showing a plane whose y axis points up. */
export interface Panel {
  title: string;
  view: Bounds;
  /** The name of the coordinates' unit. With it, the panel has a scale bar. */
  unit?: string;
  draw(toPixels: (line: PlanarLine) => PlanarLine): string[];
}

const MARGIN_PIXELS = 28;

/** Lays panels out above a key to their line styles, as an SVG document. */
export function panelPicture(
  panels: readonly Panel[],
  styles: Record<string, Attributes>,
  layout: PanelLayout,
): string {
  const { columns = Math.ceil(Math.sqrt(panels.length)), panelPixels = columns > 1 ? 400 : 720 } = layout;
  const height = Math.ceil(panels.length / columns) * panelPixels + MARGIN_PIXELS;
  const frames = panels.map((panel, index) => {
    const [x, y] = [(index % columns) * panelPixels, Math.floor(index / columns) * panelPixels];
    return element('svg', { x, y, width: panelPixels, height: panelPixels }, drawPanel(panel, panelPixels));
  });
  const keys = Object.entries(styles).map(([label, style]) => ({ label, style }));
  return svgDocument(columns * panelPixels, height, [...frames, legend(8, height - 9, keys)]);
}

function drawPanel({ title, view, unit, draw }: Panel, size: number): string[] {
  const { minX, minY, width, height, extent } = view;
  const scale = (size - 2 * MARGIN_PIXELS) / extent;
  const toPixels = (line: PlanarLine): PlanarLine =>
    line.map(
      (value, at) => size / 2 + scale * (at % 2 ? minY + height / 2 - value : value - minX - width / 2),
    );
  return [
    ...draw(toPixels),
    unit ? scaleBar(extent / 4, unit, scale, size - 10) : '',
    text(8, 17, title),
    element('rect', { width: size, height: size, fill: 'none', stroke: '#d5d9dd' }),
  ];
}

function scaleBar(maxLength: number, unit: string, scale: number, y: number): string {
  const power = Math.floor(Math.log10(maxLength));
  const length =
    [5, 2].map((digit) => Number(`${digit}e${power}`)).find((round) => round <= maxLength) ?? 10 ** power;
  const right = 8 + length * scale;
  return (
    polyline([8, y - 5, 8, y, right, y, right, y - 5], { stroke: 'black' }) +
    text(right + 6, y, `${length} ${unit}`)
  );
}
