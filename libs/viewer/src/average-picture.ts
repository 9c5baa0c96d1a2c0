import { boundsOf, type Bounds, type PlanarLine } from '@roadweave/geom';
import { element, legend, polyline, svgDocument, text, tooltip } from './svg.js';

/** One set of passes and its average, in a plane whose y axis points up. */
export interface AveragePanel {
  title: string;
  passes: readonly { id: string; line: PlanarLine; rejected: boolean }[];
  line: PlanarLine;
  truth?: PlanarLine;
  /** The name of the coordinates' unit. With it, the panel has a scale bar. */
  unit?: string;
}

/** The layout of a picture. By default the panels make a square. */
export interface PanelLayout {
  columns?: number;
  panelPixels?: number;
}

const MARGIN_PIXELS = 28;
const STYLES = {
  pass: { stroke: '#8a939b', 'stroke-opacity': 0.6 },
  rejected: { stroke: '#e69f00', 'stroke-dasharray': '4 3' },
  truth: { stroke: '#009e73', 'stroke-width': 2.5 },
  average: { stroke: '#0b4fc4', 'stroke-width': 2.5 },
};

/** Draws sets of passes and their averages side by side, as an SVG document. */
export function averagePicture(panels: readonly AveragePanel[], layout: PanelLayout = {}): string {
  const { columns = Math.ceil(Math.sqrt(panels.length)), panelPixels = columns > 1 ? 400 : 720 } = layout;
  const height = Math.ceil(panels.length / columns) * panelPixels + MARGIN_PIXELS;
  const frames = panels.map((panel, index) => {
    const [x, y] = [(index % columns) * panelPixels, Math.floor(index / columns) * panelPixels];
    return element('svg', { x, y, width: panelPixels, height: panelPixels }, drawPanel(panel, panelPixels));
  });
  const keys = Object.entries(STYLES)
    .map(([label, style]) => ({ label, style }))
    .filter(({ label }) => label !== 'truth' || panels.some((panel) => panel.truth));
  return svgDocument(columns * panelPixels, height, [...frames, legend(8, height - 9, keys)]);
}

function drawPanel(panel: AveragePanel, size: number): string[] {
  const { minX, minY, width, height, extent } = viewOf(panel);
  const scale = (size - 2 * MARGIN_PIXELS) / extent;
  const toPixels = (line: PlanarLine): PlanarLine =>
    line.map(
      (value, at) => size / 2 + scale * (at % 2 ? minY + height / 2 - value : value - minX - width / 2),
    );
  return [
    ...panel.passes.map(({ id, line, rejected }) =>
      polyline(toPixels(line), rejected ? STYLES.rejected : STYLES.pass, [tooltip(id)]),
    ),
    panel.truth ? polyline(toPixels(panel.truth), STYLES.truth) : '',
    polyline(toPixels(panel.line), STYLES.average),
    panel.unit ? scaleBar(extent / 4, panel.unit, scale, size - 10) : '',
    text(8, 17, panel.title),
    element('rect', { width: size, height: size, fill: 'none', stroke: '#d5d9dd' }),
  ];
}

/** All that lies within the line's own extent of it, so that one wild fix cannot shrink the road to a dot. */
function viewOf({ passes, line, truth = line }: AveragePanel): Bounds {
  const { minX, minY, width, height, extent } = boundsOf([line, truth]);
  const isNear = (x: number, y: number): boolean =>
    Math.max(minX - x, x - minX - width, minY - y, y - minY - height) <= extent;
  const nearby = passes.map((pass) =>
    pass.line.filter((_, at, all) => isNear(all[at - (at % 2)], all[at | 1])),
  );
  return boundsOf([line, truth, ...nearby]);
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
