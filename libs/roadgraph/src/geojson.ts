import type { Road } from '@roadweave/core';
import { featureCollection, lineString, round } from '@turf/helpers';
import type { FeatureCollection, GeoJsonProperties, LineString } from 'geojson';

const DECIMALS = 7;

/** Lines as GeoJSON, at the graph's precision. */
export function linesToGeoJson(
  lines: readonly { lonLats: ArrayLike<number>; properties: GeoJsonProperties }[],
): FeatureCollection<LineString> {
  return featureCollection(
    lines.map(({ lonLats, properties }) => {
      const positionAt = (vertex: number): number[] =>
        [0, 1].map((axis) => round(lonLats[2 * vertex + axis], DECIMALS));
      return lineString(
        Array.from({ length: lonLats.length / 2 }, (_, vertex) => positionAt(vertex)),
        properties,
      );
    }),
  );
}

/** Roads as a GeoJSON network that can be read again. */
export function roadsToGeoJson(roads: readonly Road[]): FeatureCollection<LineString> {
  return linesToGeoJson(roads.map(({ id, tags, lonLats }) => ({ lonLats, properties: { id, ...tags } })));
}
