import { parse } from 'node:path';

const GZIP_SUFFIX = /\.gz$/i;

export function isGzipName(path: string): boolean {
  return GZIP_SUFFIX.test(path);
}

/** A file's name without folder and extensions: `day` for `logs/day.csv.gz`. */
export function baseName(path: string): string {
  return parse(path.replace(GZIP_SUFFIX, '')).name;
}

/** The extension that tells a file's format, in lower case: `.csv` for `DAY.CSV.gz`. */
export function extensionOf(path: string): string {
  return parse(path.replace(GZIP_SUFFIX, '')).ext.toLowerCase();
}
