import type { ExpressionSpecification, LayerSpecification, LineLayerSpecification } from 'maplibre-gl';
import { alongRamp, themeColour } from './palette.js';
import type { Role } from './shapes.js';

/** The network; the driven roads; all that is listed; the row under the pointer; what is picked. */
export const SOURCES = ['roads', 'traffic', 'overview', 'hovered', 'picked'] as const;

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
): LayerSpecification {
  return {
    id,
    source,
    type: 'circle',
    filter: is(...roles),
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
  const rampNames = alongRamp((step) => [`count-${step}`, `speed-${step}`]).flat();
  const ramps = Object.fromEntries(rampNames.map((name) => [name, themeColour(name)]));
  const passColour: ExpressionSpecification = ['case', ['get', 'isBackward'], offroad, route];
  const rank: ExpressionSpecification = ['get', 'rank'];

  return [
    { id: 'ground', type: 'background', paint: { 'background-color': ground } },
    line(
      'roads',
      'roads',
      ['road'],
      ['step', rank, highway, 4, street],
      zoomed(['step', rank, 4, 2, 3, 4, 2, 5, 1]),
    ),
    line(
      'traffic',
      'traffic',
      ['road'],
      ['to-color', ['get', ['get', 'colour'], ['literal', ramps]]],
      zoomed(['get', 'width']),
    ),
    arrows('one-ways', 'roads', ['!=', ['get', 'oneway'], 0], faint, 16),

    line('routes', 'overview', ['route', 'unsure'], route, zoomed(2.6)),
    line('doubts', 'overview', ['doubt', 'unsure'], doubt, zoomed(3), { 'line-opacity': 0.85 }),
    line('off-roads', 'overview', ['offroad'], offroad, zoomed(2), { 'line-opacity': 0.85 }),
    line('old-lines', 'overview', ['old'], bad, zoomed(2.5), { 'line-dasharray': [2, 1.2] }),
    line('new-lines', 'overview', ['new'], good, zoomed(4)),
    { ...dots('markers', 'overview', ['marker'], good, 6), maxzoom: 15.5 },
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

    line('hovered-casing', 'hovered', ['route', 'unsure', 'offroad', 'new'], paper, 7),
    line('hovered', 'hovered', ['route', 'unsure', 'offroad', 'new'], ink, 3.5),

    line('picked-doubts', 'picked', ['doubt', 'unsure'], doubt, zoomed(16, 0.8), { 'line-opacity': 0.6 }),
    line('passes', 'picked', ['pass'], passColour, 1.3, { 'line-opacity': 0.4 }),
    // On a line, a dot is drawn at each vertex.
    dots('pass-fixes', 'picked', ['pass'], passColour, 2.2, 0),
    line('picked-casing', 'picked', ['route', 'unsure', 'new'], paper, zoomed(7.5, 0.8)),
    line('picked-old', 'picked', ['old'], bad, zoomed(3), { 'line-dasharray': [2, 1.2] }),
    line('picked-new', 'picked', ['new'], good, zoomed(5)),
    line('picked-route', 'picked', ['route', 'unsure'], route, zoomed(5, 0.8)),
    line('picked-off-road', 'picked', ['offroad'], offroad, zoomed(3.5, 0.8), { 'line-dasharray': [2, 1] }),
    arrows('picked-arrows', 'picked', ['any', is('route', 'unsure'), ['has', 'oneway']], paper, 15),
    { ...line('ties', 'picked', ['tie'], faint, 1), minzoom: 14 },

    dots('ends', 'picked', ['start', 'end'], ['match', ['get', 'role'], 'start', good, ink], 7),
    dots(
      'fixes',
      'picked',
      ['fix'],
      ['match', ['get', 'status'], 'matched', ink, 'offroad', offroad, bad],
      zoomed(['match', ['get', 'status'], 'matched', 2.6, 'offroad', 2.6, 5]),
      0.9,
    ),
  ];
}

/** A chevron that points east, at twice the screen's resolution. */
export function arrowImage(): ImageData {
  const pen = new OffscreenCanvas(16, 16).getContext('2d') as OffscreenCanvasRenderingContext2D;
  pen.lineWidth = 3.5;
  pen.stroke(new Path2D('M5 3L11 8L5 13'));
  return pen.getImageData(0, 0, 16, 16);
}
