import type {
  CircleLayerSpecification,
  ExpressionSpecification,
  LayerSpecification,
  LineLayerSpecification,
} from 'maplibre-gl';
import { alongRamp, themeColour } from './palette.js';
import type { Role } from './shapes.js';

/** The network; traces under it; the driven roads; all that is listed; the row under the pointer; what is open; a place in it. */
export const SOURCES = ['roads', 'backdrop', 'traffic', 'overview', 'hovered', 'picked', 'marked'] as const;

export type Source = (typeof SOURCES)[number];

type Width = number | ExpressionSpecification;

/** Picks the shapes with some roles, each from its own `fromZoom` if it has one. */
function is(...roles: Role[]): ExpressionSpecification {
  const isCloseEnough: ExpressionSpecification = ['>=', ['zoom'], ['number', ['get', 'fromZoom'], 0]];
  return ['all', ['in', ['get', 'role'], ['literal', roles]], isCloseEnough];
}

/** A width that is given for the scale of a few blocks, and shrinks to a share of that from afar. */
function zoomed(pixels: Width, farShare = 0.4): ExpressionSpecification {
  const scaled = (factor: number): ExpressionSpecification => ['*', factor, pixels];
  return ['interpolate', ['exponential', 1.3], ['zoom'], 9, scaled(farShare), 15, scaled(1), 19, scaled(2.2)];
}

function line(
  id: string,
  source: Source,
  roles: Role[],
  colour: string | ExpressionSpecification,
  width: Width,
  paint: LineLayerSpecification['paint'] = {},
): LineLayerSpecification {
  return {
    id,
    source,
    type: 'line',
    filter: is(...roles),
    layout: { 'line-cap': paint['line-dasharray'] ? 'butt' : 'round', 'line-join': 'round' },
    paint: { 'line-color': colour, 'line-width': width, ...paint },
  };
}

function arrows(
  id: string,
  source: Source,
  filter: ExpressionSpecification,
  colour: string,
  minzoom: number,
): LayerSpecification {
  return {
    id,
    source,
    filter,
    minzoom,
    type: 'symbol',
    layout: {
      'symbol-placement': 'line',
      'symbol-spacing': 90,
      'icon-image': 'arrow',
      'icon-size': 0.8,
      'icon-rotate': ['case', ['==', ['get', 'oneway'], -1], 180, 0],
      'icon-allow-overlap': true,
      'icon-ignore-placement': true,
    },
    paint: { 'icon-color': colour },
  };
}

function dots(
  id: string,
  source: Source,
  roles: Role[],
  colour: string | ExpressionSpecification,
  radius: Width,
  rimPixels = 2,
): CircleLayerSpecification {
  return {
    id,
    source,
    type: 'circle',
    // On a line, a dot would be drawn at each vertex.
    filter: ['all', is(...roles), ['==', ['geometry-type'], 'Point']],
    paint: {
      'circle-color': colour,
      'circle-radius': radius,
      'circle-stroke-color': themeColour('paper'),
      'circle-stroke-width': zoomed(rimPixels),
    },
  };
}

/** The map's layers, from the bottom up. */
export function layers(): LayerSpecification[] {
  const [paper, ink, faint] = ['paper', 'ink', 'faint'].map(themeColour);
  const [ground, street, highway] = ['ground', 'street', 'highway'].map(themeColour);
  const [route, doubt, offroad, bad, good] = ['route', 'doubt', 'offroad', 'bad', 'good'].map(themeColour);
  const [stop, mark, blank] = ['stop', 'mark', 'blank'].map(themeColour);
  const rampOf = (name: string): ExpressionSpecification => [
    'interpolate',
    ['linear'],
    ['get', 'level'],
    ...alongRamp((step) => [step, themeColour(`${name}-${step}`)]).flat(),
  ];
  const passColour: ExpressionSpecification = ['case', ['get', 'isBackward'], offroad, route];
  const rank: ExpressionSpecification = ['get', 'rank'];
  const dashed = { 'line-dasharray': [2, 1.2] };

  return [
    { id: 'ground', type: 'background', paint: { 'background-color': ground } },
    line(
      'roads',
      'roads',
      ['road'],
      ['step', rank, highway, 4, street],
      zoomed(['step', rank, 4, 2, 3, 4, 2, 5, 1]),
    ),
    line('backdrop', 'backdrop', ['backdrop'], faint, zoomed(1.2, 0.6), { 'line-opacity': 0.3 }),
    line('chosen', 'picked', ['chosen'], themeColour('chosen'), zoomed(18, 0.8)),
    line('marked-line', 'marked', ['mark'], mark, 5, { 'line-gap-width': zoomed(14, 0.8) }),
    dots('marked-point', 'marked', ['mark'], mark, 22, 0),
    line(
      'traffic',
      'traffic',
      ['block'],
      ['match', ['get', 'ramp'], 'count', rampOf('count'), 'speed', rampOf('speed'), blank],
      zoomed(['get', 'width']),
      // Each direction lies to the right of the road's line.
      { 'line-offset': zoomed(['*', ['get', 'side'], ['+', 0.3, ['/', ['get', 'width'], 2]]]) },
    ),
    arrows('one-ways', 'roads', ['!=', ['get', 'oneway'], 0], faint, 16),
    arrows('built-one-ways', 'traffic', ['==', ['get', 'oneway'], 1], paper, 15),

    line('routes', 'overview', ['route'], route, zoomed(2.6)),
    line('doubts', 'overview', ['doubt'], doubt, zoomed(3), { 'line-opacity': 0.85 }),
    line('off-roads', 'overview', ['offroad'], offroad, zoomed(2), { 'line-opacity': 0.85 }),
    line('old-lines', 'overview', ['old'], bad, zoomed(2.5), dashed),
    line('new-lines', 'overview', ['new'], good, zoomed(4)),
    dots(
      'markers',
      'overview',
      ['marker'],
      ['match', ['get', 'decision'], 'accepted', good, 'rejected', blank, route],
      6,
    ),
    // Seen from afar, a route is too small to draw.
    { ...dots('pins', 'overview', ['pin'], route, 4), maxzoom: 8 },

    {
      id: 'names',
      source: 'roads',
      type: 'symbol',
      minzoom: 15,
      // Without a `glyphs` address in the style, letters are drawn from the reader's own fonts.
      layout: {
        'symbol-placement': 'line',
        'symbol-spacing': 400,
        'text-field': ['get', 'name'],
        'text-font': ['sans-serif'],
        'text-size': 11,
        'text-offset': [0, -1.1],
        'text-max-angle': 25,
        'text-padding': 20,
      },
      paint: { 'text-color': faint, 'text-halo-color': ground, 'text-halo-width': 1.5 },
    },

    line('hovered-casing', 'hovered', ['route', 'offroad', 'new'], paper, 7),
    line('hovered', 'hovered', ['route', 'offroad', 'new'], ink, 3.5),

    line('picked-doubts', 'picked', ['doubt'], doubt, zoomed(16, 0.8), { 'line-opacity': 0.6 }),
    line('passes', 'picked', ['pass'], passColour, 1.3, { 'line-opacity': 0.4 }),
    { ...dots('pass-fixes', 'picked', ['pass'], passColour, 2.2, 0), filter: is('pass') },
    line('picked-linked', 'picked', ['linked'], good, zoomed(2.5), { 'line-opacity': 0.6 }),
    line('picked-casing', 'picked', ['route', 'new'], paper, zoomed(7.5, 0.8)),
    line('picked-old', 'picked', ['old'], bad, zoomed(3), dashed),
    line('picked-new', 'picked', ['new'], good, zoomed(5)),
    line('picked-route', 'picked', ['route'], route, zoomed(5, 0.8)),
    // Hollow, so that the colours of the roads show through it.
    line('picked-outline', 'picked', ['route'], ink, 1.5, { 'line-gap-width': zoomed(12, 0.6) }),
    line('picked-inferred', 'picked', ['inferred'], paper, zoomed(3, 0.8), { 'line-dasharray': [1.5, 1.5] }),
    line('picked-flags', 'picked', ['flag'], bad, zoomed(5, 0.8)),
    line('picked-off-road', 'picked', ['offroad'], offroad, zoomed(3.5, 0.8), { 'line-dasharray': [2, 1] }),
    arrows('picked-arrows', 'picked', ['any', is('route'), ['has', 'oneway']], paper, 15),
    { ...line('ties', 'picked', ['tie'], faint, 1), minzoom: 14 },

    dots('stops', 'picked', ['stop'], stop, zoomed(10, 0.55)),
    dots('ends', 'picked', ['start', 'end'], ['match', ['get', 'role'], 'start', good, ink], 7),
    dots('shifts', 'picked', ['shift'], ink, 5),
    dots(
      'fixes',
      'picked',
      ['fix'],
      ['match', ['get', 'status'], 'matched', ink, 'offroad', offroad, bad],
      zoomed(['match', ['get', 'status'], 'matched', 2.6, 'offroad', 2.6, 5]),
      0.9,
    ),
    dots('turns', 'picked', ['flag'], bad, zoomed(6, 0.55)),
  ];
}

/** A chevron that points east, at twice the screen's resolution. */
export function arrowImage(): ImageData {
  const pen = new OffscreenCanvas(16, 16).getContext('2d') as OffscreenCanvasRenderingContext2D;
  pen.lineWidth = 3.5;
  pen.stroke(new Path2D('M5 3L11 8L5 13'));
  return pen.getImageData(0, 0, 16, 16);
}
