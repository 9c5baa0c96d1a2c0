import { InputError, type InputPlace } from '@roadweave/core';
import { InputFile, type InputOptions } from '../files/input.js';
import { type Crs, crsOf } from './crs.js';
import { explainPosition, isInDegrees } from './degrees.js';
import { readJsonItems } from './json-items.js';
import { crsNameOf, isObject, type JsonObject, membersOf, toNumber } from './json-values.js';

/** A GeoJSON feature, reduced to its lines. */
export interface LineFeature {
  /** Its place in the collection, from 0. */
  index: number;
  id: unknown;
  properties: JsonObject;
  /** Each as `lon0, lat0, ...`, with two points or more. Empty for other kinds of geometry. */
  lines: Float64Array[];
}

export interface LineOptions extends InputOptions {
  /** Of coordinates in a file that names none: an EPSG code, a PROJ string or a `.prj` file. */
  crs?: string;
}

/** Streams the features of GeoJSON: a collection, a lone feature or geometry, or one on each line. */
export async function readLineFeatures(
  input: InputFile | string,
  visit: (feature: LineFeature) => void,
  options: LineOptions = {},
): Promise<void> {
  if (typeof input === 'string') {
    return InputFile.use(input, options, (opened) => readLineFeatures(opened, visit, options));
  }
  const features = new LineFeatures(input.path);
  let declaredCrs: string | undefined;
  let isGeoJson = false;
  for await (const items of readJsonItems(input, ['features'])) {
    for (const { member, value } of items) {
      const { type, coordinates, features: rest, geometry } = membersOf(value);
      if (member === 'crs') {
        declaredCrs = crsNameOf(value);
      } else if (member === 'features' || type === 'Feature' || geometry || coordinates) {
        if (features.count === 0) features.crs = await crsOf(input.path, declaredCrs, options.crs);
        visit(features.next(member === '' && coordinates ? { geometry: value } : value));
      } else if (!Array.isArray(rest)) {
        input.fail('this is JSON, but not GeoJSON: expected a FeatureCollection');
      }
      isGeoJson = true;
    }
  }
  if (!isGeoJson) input.fail('this is not GeoJSON: expected a FeatureCollection');
}

/** Checks the features of a file in turn, and brings their lines into degrees. */
export class LineFeatures {
  count = 0;
  private hasLines = false;

  constructor(
    private readonly file: string,
    public crs?: Crs,
  ) {}

  next(feature: unknown): LineFeature {
    const index = this.count++;
    const where = { file: this.file, place: `feature ${index}` };
    if (!isObject(feature) || (feature.type !== 'Feature' && !('geometry' in feature))) {
      throw new InputError('expected a GeoJSON Feature', where);
    }
    return {
      index,
      id: feature.id,
      properties: membersOf(feature.properties),
      lines: linesOf(feature.geometry, where)
        .map((line) => this.inDegrees(flattened(asList(line, where), where), where))
        .filter((lonLats) => lonLats.length >= 4),
    };
  }

  private inDegrees(line: Float64Array, where: InputPlace): Float64Array {
    // A projected system applies only to coordinates that are not degrees, so that one `--crs` suits mixed files.
    if (!this.hasLines && line.length > 0) {
      this.hasLines = true;
      if (this.crs?.isProjected && line.every((value) => Math.abs(value) <= 180)) this.crs = undefined;
    }
    for (let at = 0; at < line.length; at += 2) {
      if (this.crs) line.set(this.crs.toDegrees(line[at], line[at + 1]), at);
      if (!isInDegrees(line[at], line[at + 1])) {
        throw new InputError(explainPosition(line[at], line[at + 1]), where);
      }
    }
    return line;
  }
}

function linesOf(geometry: unknown, where: InputPlace): unknown[] {
  const { type, coordinates, geometries } = membersOf(geometry);
  const kind = typeof type === 'string' ? type.trim().toLowerCase() : '';
  if (kind === 'linestring') return [coordinates];
  if (kind === 'multilinestring') return asList(coordinates, where);
  if (Array.isArray(geometries)) return geometries.flatMap((part) => linesOf(part, where));
  if (!geometry || /^(multi)?(point|polygon)$/.test(kind)) return [];
  throw new InputError('the geometry has no type that GeoJSON knows', where);
}

function flattened(positions: unknown[], where: InputPlace): Float64Array {
  const line = new Float64Array(2 * positions.length);
  for (let vertex = 0; vertex < positions.length; vertex++) {
    const position = asList(positions[vertex], where);
    line[2 * vertex] = toNumber(position[0]);
    line[2 * vertex + 1] = toNumber(position[1]);
  }
  return line;
}

function asList(coordinates: unknown, where: InputPlace): unknown[] {
  if (Array.isArray(coordinates)) return coordinates;
  throw new InputError('the coordinates of a line must be a list of [longitude, latitude] pairs', where);
}
