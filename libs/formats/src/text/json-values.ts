import { parseDecimal } from './parse-decimal.js';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The members of a value; none if it is no object. */
export function membersOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** Reads a number that may be written as text. */
export function toNumber(value: unknown): number {
  return typeof value === 'number' ? value : typeof value === 'string' ? parseDecimal(value) : NaN;
}

/** The coordinate system that the `crs` member of GeoJSON's first edition names. */
export function crsNameOf(crs: unknown): string | undefined {
  const { name, code } = membersOf(membersOf(crs).properties);
  return typeof name === 'string' ? name : typeof code === 'number' ? `EPSG:${code}` : undefined;
}
