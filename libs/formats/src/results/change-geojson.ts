import type { MapChange } from '@roadweave/core';
import { lineLengthMetres } from '@roadweave/geom';
import type { Feature, LineString } from 'geojson';
import type { FeatureColumns } from './result-format.js';
import { positionsOf } from './route-geojson.js';
import { rounded } from './values.js';

export const CHANGE_COLUMNS: FeatureColumns = {
  road: 'text',
  change: 'text',
  name: 'text',
  traces: 'integer',
  tracesAsMapped: 'integer',
  shiftMetres: 'number',
  spreadMetres: 'number',
  lengthMetres: 'number',
  oneway: 'text',
  follows: 'text',
  joins: 'text',
  url: 'text',
};

/**
 * A proposed change as a feature. Its properties are plain values, which JOSM shows as tags and QGIS as columns.
 *
 * @param isOsm - Whether the network's road ids are those of OpenStreetMap's ways.
 */
export function changeFeature({ lonLats, ...change }: MapChange, isOsm: boolean): Feature<LineString> {
  // An editor numbers the ways that it has not uploaded below zero.
  const isWay = isOsm && /^\d+$/.test(change.road);
  return {
    type: 'Feature',
    properties: {
      ...change,
      name: change.name || undefined,
      spreadMetres: rounded(change.spreadMetres, 1),
      shiftMetres: rounded(change.shiftMetres, 1),
      lengthMetres: rounded(lineLengthMetres(lonLats), 1),
      joins: change.change === 'added' ? change.joins.join(';') : undefined,
      url: isWay ? `https://www.openstreetmap.org/way/${change.road}` : undefined,
    },
    geometry: { type: 'LineString', coordinates: positionsOf(lonLats) },
  };
}
