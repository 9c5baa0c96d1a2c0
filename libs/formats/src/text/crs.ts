import { readFileSync } from 'node:fs';
import { InputError } from '@roadweave/core';
import { explainFileError } from '../files/file-error.js';
import { excerpt } from './excerpt.js';

/** A coordinate system other than WGS84. */
export interface Crs {
  name: string;
  isProjected: boolean;
  /** `NaN` for a position that the system does not have. */
  toDegrees(x: number, y: number): [lon: number, lat: number];
}

const WGS84 = /(CRS:?84|(^|\D)4326)$|^GEOGCS\["(GCS_)?WGS[ _](19)?84"/i;
const EPSG_CODE = /^(?:\S*EPSG[:/](?:[\d.]*[:/])?)?(\d+)$/i;

/**
 * Finds the coordinate system of a file: its own, else the one that the user gave.
 *
 * @param declared - As the file states it: a code, WKT or PROJJSON.
 * @param given - An EPSG code, a PROJ string, WKT, or the path of a `.prj` file.
 */
export async function crsOf(file: string, declared?: string, given?: string): Promise<Crs | undefined> {
  const definitions = [declared, given && /\.prj$/i.test(given) ? readPrj(given) : given]
    .map((definition) => definition?.trim() ?? '')
    .filter((definition) => definition !== '' && !WGS84.test(definition));
  for (const definition of definitions) {
    const crs = await load(definition);
    if (crs) return crs;
  }
  if (definitions.length === 0) return undefined;
  throw new InputError(
    `the coordinate system ${excerpt(definitions[definitions.length - 1])} or its datum is unknown; give --crs an EPSG code, a PROJ string or a .prj file`,
    { file },
  );
}

function readPrj(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw explainFileError(error, path);
  }
}

async function load(definition: string): Promise<Crs | undefined> {
  const code = EPSG_CODE.exec(definition)?.[1];
  const { default: proj4 } = await import('proj4');
  const listed = code && (await import('proj4-list')).default[`EPSG:${code}`]?.[1];
  try {
    const stated = new proj4.Proj(
      definition.startsWith('{') ? JSON.parse(definition) : listed || (code ? `EPSG:${code}` : definition),
    );
    const isComplete = code !== undefined || definition.startsWith('+');
    const source = isComplete ? stated : await (await import('./datum-shift.js')).withDatumShift(stated);
    if (!source) return undefined;
    const converter = proj4(source, proj4.WGS84);
    return {
      name: code
        ? `EPSG:${code}`
        : (/"name": ?"(.*?)"|\["(.*?)"/.exec(definition)?.findLast(Boolean) ?? definition),
      isProjected: !source.names?.includes('longlat'),
      toDegrees(x, y) {
        try {
          return converter.forward<[number, number]>([x, y]) ?? [NaN, NaN];
        } catch {
          return [NaN, NaN];
        }
      },
    };
  } catch {
    return undefined;
  }
}
