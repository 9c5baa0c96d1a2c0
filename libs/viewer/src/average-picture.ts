import { boundsOf, type Bounds, type PlanarLine } from '@roadweave/geom';
import { type Panel, type PanelLayout, panelPicture } from './panels.js';
import { polyline, tooltip } from './svg.js';

/** One set of passes and its average, in a plane whose y axis points up. */
export interface AveragePanel {
  title: string;
  passes: readonly { id: string; line: PlanarLine; rejected: boolean }[];
  line: PlanarLine;
  truth?: PlanarLine;
  /** The name of the coordinates' unit. With it, the panel has a scale bar. */
  unit?: string;
}

const STYLES = {
  pass: { stroke: '#8a939b', 'stroke-opacity': 0.6 },
  rejected: { stroke: '#e69f00', 'stroke-dasharray': '4 3' },
  truth: { stroke: '#009e73', 'stroke-width': 2.5 },
  average: { stroke: '#0b4fc4', 'stroke-width': 2.5 },
};

/** Draws sets of passes and their averages side by side, as an SVG document. */
export function averagePicture(panels: readonly AveragePanel[], layout: PanelLayout = {}): string {
  const keys = Object.entries(STYLES).filter(
    ([label]) => label !== 'truth' || panels.some(({ truth }) => truth),
  );
  return panelPicture(panels.map(panelOf), Object.fromEntries(keys), layout);
}

function panelOf(panel: AveragePanel): Panel {
  const { title, unit, passes, truth, line } = panel;
  return {
    title,
    unit,
    view: viewOf(panel),
    draw: (toPixels) => [
      ...passes.map((pass) =>
        polyline(toPixels(pass.line), pass.rejected ? STYLES.rejected : STYLES.pass, [tooltip(pass.id)]),
      ),
      truth ? polyline(toPixels(truth), STYLES.truth) : '',
      polyline(toPixels(line), STYLES.average),
    ],
  };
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
