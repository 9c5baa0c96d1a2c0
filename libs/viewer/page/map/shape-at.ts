import type { Map as MapLibre, Point } from 'maplibre-gl';
import type { ShapeProperties } from './shapes.js';

/** A click goes to the first of these groups of layers that has something near it. */
const ABOVE_ROADS = [
  ['turns', 'stops'],
  ['fixes'],
  ['picked-flags'],
  ['picked-doubts', 'passes'],
  ['picked-inferred'],
  ['markers', 'pins'],
  ['new-lines', 'old-lines', 'off-roads', 'doubts', 'routes'],
];
const ROADS = ['traffic', 'roads'];
/** The nearest shape is found by reaching further and further. */
const REACH_PIXELS = [1, 2, 4, 7, 10];

/** @param ownRoads - Those of the open trace, which a click on its route means, whatever else lies there. */
export function shapeAt(
  map: MapLibre,
  { x, y }: Point,
  ownRoads?: ReadonlySet<string>,
): ShapeProperties | undefined {
  const nearest = (
    layers: string[],
    test = (shape: ShapeProperties): boolean => Boolean(shape),
  ): ShapeProperties | undefined => {
    for (const reach of REACH_PIXELS) {
      const hits = map.queryRenderedFeatures(
        [
          [x - reach, y - reach],
          [x + reach, y + reach],
        ],
        { layers },
      );
      const shape = hits.map(({ properties }) => properties as ShapeProperties).find(test);
      if (shape) return shape;
    }
    return undefined;
  };
  return (
    ABOVE_ROADS.reduce<ShapeProperties | undefined>((found, layers) => found ?? nearest(layers), undefined) ??
    (ownRoads && nearest(ROADS, ({ road = '' }) => ownRoads.has(road))) ??
    nearest(ROADS)
  );
}
