import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { explainFileError } from './file-error.js';

/** One read moves less than 2 GiB. */
const MOST_BYTES_PER_READ = 1 << 30;

/** Reads a file straight into memory that threads can share. */
export function readShared(path: string): SharedArrayBuffer {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const shared = new SharedArrayBuffer(fstatSync(file).size);
    for (let start = 0, count = 1; start < shared.byteLength && count > 0; start += count) {
      count = readSync(
        file,
        new Uint8Array(shared, start, Math.min(MOST_BYTES_PER_READ, shared.byteLength - start)),
      );
    }
    return shared;
  } catch (error) {
    throw explainFileError(error, path);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
