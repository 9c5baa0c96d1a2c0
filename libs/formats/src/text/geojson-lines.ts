import { InputError, type InputPlace } from '@roadweave/core';
import { Tokenizer, TokenParser } from '@streamparser/json';
import { InputFile } from '../files/input.js';
import { explainPosition, isInDegrees } from './degrees.js';
import { parseDecimal } from './parse-decimal.js';

type JsonObject = Record<string, unknown>;

/** A GeoJSON feature, reduced to its lines. */
export interface LineFeature {
  /** Its place in the collection, from 0. */
  index: number;
  id: unknown;
  properties: JsonObject;
  /** Each as `lon0, lat0, ...`, with two points or more. Empty for other kinds of geometry. */
  lines: Float64Array[];
}

/** The members of a file that holds a lone feature or geometry, not a collection. */
const LONE_MEMBERS = ['type', 'id', 'properties', 'geometry', 'coordinates'];

/** Keeps integers that a double cannot hold as text, because they are ids. */
class IdKeepingTokenizer extends Tokenizer {
  protected override parseNumber(text: string): number {
    const value = Number(text);
    const isLongInteger = Math.abs(value) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(text);
    return isLongInteger ? (text as unknown as number) : value;
  }
}

/** Streams the features of a GeoJSON file, which may also be a lone feature or geometry. */
export async function readLineFeatures(
  input: InputFile | string,
  visit: (feature: LineFeature) => void,
): Promise<void> {
  if (typeof input === 'string') return InputFile.use(input, {}, (opened) => readLineFeatures(opened, visit));
  const file = input.path;
  const root: JsonObject = {};
  let featureCount = 0;
  const emit = (feature: unknown): void => visit(toLineFeature(feature, featureCount++, file));

  for await (const members of readMembers(input)) {
    for (const [key, value] of members) {
      if (typeof key === 'string' && LONE_MEMBERS.includes(key)) root[key] = value;
      else emit(value);
    }
  }
  if (featureCount > 0 || root.type === 'FeatureCollection') return;
  if (root.type === 'Feature') emit(root);
  else if (root.coordinates) emit({ type: 'Feature', geometry: root });
  else throw new InputError('this is JSON, but not GeoJSON: expected a FeatureCollection', { file });
}

/** Yields, in batches, each of the `features` under its index and each lone member under its name. */
async function* readMembers(input: InputFile): AsyncGenerator<[key: unknown, value: unknown][]> {
  const file = input.path;
  const paths = ['$.features.*', ...LONE_MEMBERS.map((member) => `$.${member}`)];
  const tokenizer = new IdKeepingTokenizer();
  const parser = new TokenParser({ paths, keepStack: false });
  const members: [unknown, unknown][] = [];
  let offsetBytes = 0;
  tokenizer.onToken = (token) => {
    offsetBytes = token.offset;
    parser.write(token);
  };
  parser.onValue = ({ key, value }) => members.push([key, value]);
  const fail = (problem: string): never => {
    throw new InputError(problem, { file, place: `near byte ${offsetBytes}` });
  };

  for await (const bytes of input.bytes()) {
    try {
      tokenizer.write(bytes);
    } catch {
      fail(parser.isEnded ? 'text follows the end of the JSON document' : 'this is not valid JSON in UTF-8');
    }
    yield members.splice(0);
  }
  if (!parser.isEnded) fail('the JSON ends early; the file is truncated');
}

function toLineFeature(feature: unknown, index: number, file: string): LineFeature {
  const where = { file, place: `feature ${index}` };
  if (!isObject(feature) || (feature.type !== 'Feature' && !('geometry' in feature))) {
    throw new InputError('expected a GeoJSON Feature', where);
  }
  const { type, coordinates } = isObject(feature.geometry) ? feature.geometry : ({} as JsonObject);
  const lines = type === 'LineString' ? [coordinates] : type === 'MultiLineString' ? coordinates : [];
  return {
    index,
    id: feature.id,
    properties: isObject(feature.properties) ? feature.properties : {},
    lines: asList(lines, where)
      .map((line) => toLonLats(asList(line, where), where))
      .filter((lonLats) => lonLats.length >= 4),
  };
}

function toLonLats(positions: unknown[], where: InputPlace): Float64Array {
  const lonLats = new Float64Array(2 * positions.length);
  for (let vertex = 0; vertex < positions.length; vertex++) {
    const position = asList(positions[vertex], where);
    const lon = toNumber(position[0]);
    const lat = toNumber(position[1]);
    if (!isInDegrees(lon, lat)) throw new InputError(explainPosition(lon, lat), where);
    lonLats[2 * vertex] = lon;
    lonLats[2 * vertex + 1] = lat;
  }
  return lonLats;
}

function toNumber(value: unknown): number {
  return typeof value === 'number' ? value : typeof value === 'string' ? parseDecimal(value) : NaN;
}

function asList(coordinates: unknown, where: InputPlace): unknown[] {
  if (Array.isArray(coordinates)) return coordinates;
  throw new InputError('the coordinates of a line must be a list of [longitude, latitude] pairs', where);
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
