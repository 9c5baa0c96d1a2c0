import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '@roadweave/core';
import { explainFileError } from '../files/file-error.js';
import { KIND_BY_EXTENSION, NETWORK_KINDS } from '../files/file-kind.js';
import { extensionOf } from '../files/file-name.js';
import { STANDARD_INPUT } from '../files/input.js';

/** These do not tell a kind, but loggers use them. */
const VAGUE_EXTENSIONS = ['.txt', '.log', '.xml'];

/**
 * Replaces each folder among some paths by the trace files in it and below it, in order of their names.
 *
 * @param except - A file that a folder does not stand for, such as the network.
 */
export function listTraceFiles(paths: readonly string[], except?: string): string[] {
  if (paths.indexOf(STANDARD_INPUT) !== paths.lastIndexOf(STANDARD_INPUT)) {
    throw new InputError('standard input can be read only once');
  }
  return paths.flatMap((path) => {
    try {
      if (path === STANDARD_INPUT || !statSync(path).isDirectory()) return [path];
      const files = filesBelow(path).filter(
        (file) => except === undefined || resolve(file) !== resolve(except),
      );
      if (files.length === 0) throw new InputError('the folder holds no trace files', { file: path });
      return files;
    } catch (error) {
      throw explainFileError(error, (error as NodeJS.ErrnoException).path ?? path);
    }
  });
}

function filesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesBelow(path) : mayHoldTraces(path) ? [path] : [];
    });
}

function mayHoldTraces(path: string): boolean {
  const kind = KIND_BY_EXTENSION[extensionOf(path)];
  return kind ? !NETWORK_KINDS.includes(kind) : VAGUE_EXTENSIONS.includes(extensionOf(path));
}
