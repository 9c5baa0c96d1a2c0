import type { Trace, TraceMatch } from '@roadweave/core';
import { boundsOf, LocalProjection } from '@roadweave/geom';
import { type Panel, type PanelLayout, panelPicture } from './panels.js';
import { element, polyline, tooltip } from './svg.js';

/** A trace, and what was made of it. */
export interface RoutePanel {
  trace: Trace;
  match: TraceMatch;
}

/** Gives the lines, in degrees, of the roads within a square round a place. */
export type RoadsNear = (lon: number, lat: number, radiusMetres: number) => Float64Array[];

const STYLES = {
  roads: { stroke: '#c9ced3' },
  route: { stroke: '#0b4fc4', 'stroke-width': 2.5 },
  'off the roads': { stroke: '#e69f00', 'stroke-width': 2.5 },
  fixes: { stroke: '#d1293d', 'stroke-width': 3.5, 'stroke-linecap': 'round', 'stroke-dasharray': '0 6' },
};
const LEAST_EXTENT_METRES = 200;
/** In a wider view the roads would be a grey blur, and a large file. */
const MOST_ROAD_EXTENT_METRES = 30_000;

/** Draws traces with their routes over the roads around them, side by side, as an SVG document. */
export function routePicture(
  panels: readonly RoutePanel[],
  roadsNear: RoadsNear,
  layout: PanelLayout = {},
): string {
  return panelPicture(
    panels.map((panel) => panelOf(panel, roadsNear)),
    STYLES,
    layout,
  );
}

function panelOf({ trace, match }: RoutePanel, roadsNear: RoadsNear): Panel {
  const lonLats = [...trace.lons].flatMap((lon, fix) =>
    Number.isNaN(lon + trace.lats[fix]) ? [] : [lon, trace.lats[fix]],
  );
  const frame = new LocalProjection(lonLats[0] ?? 0, lonLats[1] ?? 0);
  const fixes = frame.toMetres(lonLats);
  const parts = match.parts.map((part) => ({ ...part, line: frame.toMetres(part.lonLats) }));
  // Framing the route keeps one wild fix from shrinking it to a dot.
  const framed =
    parts[0].kind === 'unmatched' ? [fixes, Float64Array.of(0, 0)] : parts.map(({ line }) => line);
  const bounds = boundsOf(framed);
  const view = { ...bounds, extent: Math.max(LEAST_EXTENT_METRES, bounds.extent) };
  const [lon, lat] = frame.toDegrees([view.minX + view.width / 2, view.minY + view.height / 2]);
  const roads = view.extent > MOST_ROAD_EXTENT_METRES ? [] : roadsNear(lon, lat, 0.6 * view.extent);

  return {
    title: [trace.id, ...new Set(parts.flatMap(({ flags }) => flags))].join(', '),
    unit: 'm',
    view,
    draw: (toPixels) => [
      element(
        'g',
        STYLES.roads,
        roads.map((road) => polyline(toPixels(frame.toMetres(road)), {})),
      ),
      ...parts.map(({ kind, line, confidence }) =>
        polyline(toPixels(line), STYLES[kind === 'road' ? 'route' : 'off the roads'], [
          tooltip(`confidence ${confidence.toFixed(2)}`),
        ]),
      ),
      element('g', { fill: STYLES.fixes.stroke }, dots(toPixels(fixes))),
    ],
  };
}

function dots(pixels: Float64Array): string[] {
  return Array.from({ length: pixels.length / 2 }, (_, at) =>
    element('circle', { cx: pixels[2 * at], cy: pixels[2 * at + 1], r: 1.7 }),
  );
}
