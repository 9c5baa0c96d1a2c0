import { InputError } from '@roadweave/core';
import { lineLengthMetres } from '@roadweave/geom';
import type { Feature, LineString } from 'geojson';
import type { FeatureColumns } from './result-format.js';
import { positionsOf } from './route-geojson.js';
import { rounded } from './values.js';

/** The properties of a feature in the result of averaging. */
export interface AverageProperties {
  /** The file that the passes came from, if any. */
  source?: string;
  method: string;
  /** How many passes there were, the rejected ones included. */
  passes: number;
  rejected: { trace: string; reason: string }[];
  lengthMetres: number;
  /** Around each vertex, the standard deviation of the passes across the line. Only from the robust method. */
  spreadsMetres?: number[];
}

export const AVERAGE_COLUMNS = {
  source: 'text',
  method: 'text',
  passes: 'integer',
  rejected: 'json',
  lengthMetres: 'number',
  spreadsMetres: 'json',
} as const satisfies Record<keyof AverageProperties, FeatureColumns[string]>;

export type AverageFeature = Feature<LineString, AverageProperties>;

/** The feature for an averaged line, given as `lon0, lat0, ...`. */
export function averageFeature(
  lonLats: Float64Array,
  spreadsMetres: Float64Array | undefined,
  origin: Omit<AverageProperties, 'lengthMetres' | 'spreadsMetres'>,
): AverageFeature {
  const properties: AverageProperties = { ...origin, lengthMetres: rounded(lineLengthMetres(lonLats), 1) };
  if (spreadsMetres) properties.spreadsMetres = Array.from(spreadsMetres, (metres) => rounded(metres, 1));
  return { type: 'Feature', properties, geometry: { type: 'LineString', coordinates: positionsOf(lonLats) } };
}

/** Reads a GeoJSON file in which every feature is one line, and gives each as `lon0, lat0, ...`. */
export async function readLines(file: string): Promise<Float64Array[]> {
  const { readLineFeatures } = await import('../text/geojson-lines.js');
  const all: Float64Array[] = [];
  await readLineFeatures(file, ({ index, lines }) => {
    if (lines.length !== 1) {
      throw new InputError(`expected one line, but found ${lines.length}`, {
        file,
        place: `feature ${index}`,
      });
    }
    all.push(lines[0]);
  });
  if (all.length === 0) throw new InputError('the file has no lines', { file });
  return all;
}
