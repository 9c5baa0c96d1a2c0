import { statSync } from 'node:fs';
import { parse } from 'node:path';
import { InputError } from '@roadweave/core';
import { explainFileError } from './file-error.js';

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

/**
 * Checks that an input file exists, and picks its format.
 *
 * @param formats - By extension, in lower case and with the dot.
 * @param content - What the file should hold, for the error message.
 */
export function formatOf<Format>(file: string, formats: Record<string, Format>, content: string): Format {
  try {
    if (statSync(file).isDirectory()) throw new InputError('this is a folder, not a file', { file });
  } catch (error) {
    throw explainFileError(error, file);
  }
  const format = formats[extensionOf(file)];
  if (format) return format;
  const extensions = Object.keys(formats).join(', ');
  throw new InputError(`expected ${content}, in a file ending in ${extensions} (with or without .gz)`, {
    file,
  });
}
