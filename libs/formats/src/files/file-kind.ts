import { InputError } from '@roadweave/core';
import { extensionOf } from './file-name.js';

/** Each kind of file as a message calls it. Those that we do not read come with advice. */
const DESCRIPTIONS = {
  csv: 'a table or other plain text',
  gpx: 'GPX',
  tcx: 'TCX',
  kml: 'KML',
  fit: 'FIT',
  nmea: 'NMEA',
  json: 'JSON',
  parquet: 'Parquet',
  osm: 'an OpenStreetMap network',
  pbf: 'an OpenStreetMap network',
  shapefile: 'a Shapefile',
  rwn: 'a prepared network',
  xml: 'XML of another kind',
  html: 'a web page; did a download fail?',
  pointer: 'a Git LFS pointer; fetch the file with "git lfs pull"',
  workbook: 'a spreadsheet; save it as CSV',
  archive: 'an archive; unpack it first',
  database: 'a GeoPackage or another SQLite database; export it as GeoJSON',
  binary: 'not UTF-8 text, nor of any kind that we know',
};

export type FileKind = keyof typeof DESCRIPTIONS;

/** Matched against a file's first bytes, as Latin-1. */
const SIGNATURES: [FileKind, RegExp][] = [
  ['parquet', /^PAR1/],
  ['rwn', /^RWN\0/],
  ['fit', /^[^]{8}\.FIT/],
  ['pbf', /^[^]{6}OSMHeader/],
  ['shapefile', /^\0\0'\n/],
  ['workbook', /^(\xd0\xcf[^]\xe0|PK[^]{28}(\[Content_Types|mimetype|_rels|xl\/|docProps))/],
  ['archive', /^(PK[^]{3}\0|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\(\xb5\/\xfd|Rar!|[^]{257}ustar)/],
  ['database', /^SQLite format 3/],
  ['pointer', /^version https:\/\/git-lfs/],
];
const SIGNATURE_BYTES = 300;

const KIND_BY_XML_ROOT = new Map<string, FileKind>([
  ['gpx', 'gpx'],
  ['trainingcenterdatabase', 'tcx'],
  ['kml', 'kml'],
  ['osm', 'osm'],
  ['html', 'html'],
]);

/** For content that does not show its kind, so that the reader that was meant says what is wrong with it. */
export const KIND_BY_EXTENSION: Readonly<Record<string, FileKind | undefined>> = {
  '.csv': 'csv',
  '.tsv': 'csv',
  '.gpx': 'gpx',
  '.tcx': 'tcx',
  '.kml': 'kml',
  '.fit': 'fit',
  '.nmea': 'nmea',
  '.json': 'json',
  '.geojson': 'json',
  '.geojsonl': 'json',
  '.geojsons': 'json',
  '.ndjson': 'json',
  '.jsonl': 'json',
  '.parquet': 'parquet',
  '.geoparquet': 'parquet',
  '.osm': 'osm',
  '.pbf': 'pbf',
  '.shp': 'shapefile',
  '.rwn': 'rwn',
};

export const NETWORK_KINDS: readonly FileKind[] = ['osm', 'pbf', 'shapefile', 'rwn'];

/** The file does not hold what was asked for, as opposed to holding it in a faulty form. */
export class WrongKindError extends InputError {}

export function wrongKind(expected: string, { kind, path }: { kind: FileKind; path: string }): InputError {
  return new WrongKindError(`expected ${expected}, but this is ${DESCRIPTIONS[kind]}`, { file: path });
}

/**
 * Tells a file's kind from its first bytes, since pipes have no name and downloads often the wrong one.
 *
 * @param opening - The same bytes as text.
 */
export function kindOf(head: Buffer, opening: string, path: string): FileKind {
  const start = head.toString('latin1', 0, SIGNATURE_BYTES);
  const signed = SIGNATURES.find(([, signature]) => signature.test(start));
  if (signed) return signed[0];
  const text = opening.trimStart();
  const named = KIND_BY_EXTENSION[extensionOf(path)];
  if (text.startsWith('<')) {
    const root = /<(?:[\w.-]+:)?([a-z][\w.-]*)/i.exec(text.replace(/<!--[^]*?(-->|$)/g, ''))?.[1];
    const kind = KIND_BY_XML_ROOT.get(root?.toLowerCase() ?? '');
    if (kind ?? text.startsWith('<?xml')) return kind ?? 'xml';
  }
  if (/^\p{Cc}?(\{\s*"|\[\s*\{)/u.test(text)) return 'json';
  const sentenceAt = text.search(/\$[A-Z]{2}(RMC|GGA|GLL|GNS),/);
  if (sentenceAt >= 0 && (!named || text.startsWith('$'))) return 'nmea';
  return named ?? (text.split('\n', 1)[0].includes('\0') ? 'binary' : 'csv');
}
