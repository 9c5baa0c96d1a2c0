import { wrapDegrees } from '@roadweave/geom';
import type { Feature } from 'geojson';
import type { Box, ChangeView, Position, RoadView, TraceView } from '../../src/map/views.js';
import { isChange, type Item, SURE_CONFIDENCE } from '../results.js';
import { fixZooms } from './fix-zooms.js';

/** What a shape stands for, which decides its layers. */
export type Role =
  | 'road'
  | 'route'
  | 'unsure'
  | 'offroad'
  | 'doubt'
  | 'fix'
  | 'tie'
  | 'start'
  | 'end'
  | 'old'
  | 'new'
  | 'pass'
  | 'marker'
  | 'pin';

/** The edge of a web map. */
const MOST_LAT = 85;

export function lineShape(role: Role, line: Position[], properties: object = {}): Feature {
  const geometry = { type: 'LineString', coordinates: unbroken(line) } as const;
  return { type: 'Feature', geometry, properties: { role, ...properties } };
}

function pointShape(role: Role, coordinates: Position, properties: object = {}): Feature {
  return { type: 'Feature', geometry: { type: 'Point', coordinates }, properties: { role, ...properties } };
}

/** Lets longitudes run past the antimeridian, so that a line which crosses it is not drawn round the world. */
function unbroken(line: Position[]): Position[] {
  if (line.every(([lon]) => Math.abs(lon - line[0][0]) < 180)) return line;
  let lastLon = line[0][0];
  return line.map(([lon, lat]) => [(lastLon += wrapDegrees(lon - lastLon)), lat]);
}

/** The most important are drawn last, and so on top. */
export function roadShapes(roads: readonly RoadView[]): Feature[] {
  return roads
    .toSorted((a, b) => b.rank - a.rank)
    .map(({ line, id, name, rank, oneway }) => lineShape('road', line, { id, name, rank, oneway }));
}

/** The lines of many items, each with its place among them as `item`. The first are drawn on top. */
export function overviewShapes(items: readonly Item[]): Feature[] {
  return items
    .flatMap((one, item) =>
      isChange(one)
        ? [...changeLines(one, { item }), markerOf(one, item)]
        : [...traceLines(one, { item }), ...pinsOf(one, item)],
    )
    .reverse();
}

/** All that there is to see of one item. Fixes, doubts and passes have their places in its lists as `at`. */
export function itemShapes(item: Item): Feature[] {
  if (isChange(item)) {
    const passes = item.passes.map(({ line, isBackward }, at) => lineShape('pass', line, { at, isBackward }));
    return [...passes, ...changeLines(item)];
  }
  const lines = item.parts.flatMap(({ geometry }) => (geometry ? [geometry.coordinates] : []));
  const zooms = fixZooms(item.fixes);
  const [start, end] = [lines[0]?.[0], lines.at(-1)?.at(-1)];
  return [
    ...traceLines(item),
    ...(start && end ? [pointShape('end', end), pointShape('start', start)] : []),
    ...item.fixes.flatMap(({ position, status, snapped }, at) => [
      pointShape('fix', position, { at, status, fromZoom: zooms[at] }),
      ...(snapped ? [lineShape('tie', [position, snapped.position], { fromZoom: zooms[at] })] : []),
    ]),
  ];
}

function traceLines({ parts, doubts }: TraceView, properties: object = {}): Feature[] {
  return [
    ...parts.flatMap(({ geometry, properties: { kind, confidence } }) => {
      const role = kind === 'offroad' ? 'offroad' : confidence < SURE_CONFIDENCE ? 'unsure' : 'route';
      return geometry ? lineShape(role, geometry.coordinates, properties) : [];
    }),
    ...doubts.map(({ line }, at) => lineShape('doubt', line, { ...properties, at })),
  ];
}

function changeLines({ feature, oldLines }: ChangeView, properties: object = {}): Feature[] {
  const { change, oneway } = feature.properties;
  const direction =
    oneway === '-1' ? { oneway: -1 } : oneway === true || oneway === 'yes' ? { oneway: 1 } : {};
  return [
    ...(change === 'moved' ? oldLines.map((line) => lineShape('old', line, properties)) : []),
    lineShape('new', feature.geometry.coordinates, { ...properties, ...direction }),
  ];
}

function markerOf({ feature: { geometry } }: ChangeView, item: number): Feature {
  return pointShape('marker', geometry.coordinates[geometry.coordinates.length >> 1], { item });
}

function pinsOf({ parts: [{ geometry }] }: TraceView, item: number): Feature[] {
  return geometry ? [pointShape('pin', geometry.coordinates[0], { item })] : [];
}

/** The lines to frame when looking at an item. A route keeps one wild fix from shrinking it to a dot. */
export function linesOf(item: Item): Position[][] {
  if (isChange(item)) return [item.feature.geometry.coordinates, ...item.oldLines];
  return item.parts.map(
    ({ geometry }) => geometry?.coordinates ?? item.fixes.map(({ position }) => position),
  );
}

/** The box round the parts on roads, since the others may lie anywhere. */
export function boxOfRoutes(traces: readonly TraceView[]): Box | undefined {
  const parts = traces.flatMap((trace) => trace.parts).filter(({ properties }) => properties.kind === 'road');
  return boxOf(parts.map(({ geometry }) => geometry?.coordinates ?? []));
}

/** The box round some lines, which may run past the antimeridian; `undefined` if they have no vertex. */
export function boxOf(lines: readonly Position[][]): Box | undefined {
  const originLon = lines.find((line) => line.length > 0)?.[0][0];
  if (originLon === undefined) return undefined;
  let [west, south, east, north] = [Infinity, MOST_LAT, -Infinity, -MOST_LAT];
  for (const line of lines) {
    for (const position of line) {
      const lon = originLon + wrapDegrees(position[0] - originLon);
      const lat = Math.max(-MOST_LAT, Math.min(MOST_LAT, position[1]));
      [west, east] = [Math.min(west, lon), Math.max(east, lon)];
      [south, north] = [Math.min(south, lat), Math.max(north, lat)];
    }
  }
  return [west, south, east, north];
}
