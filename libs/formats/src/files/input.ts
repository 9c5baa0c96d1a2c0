import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { InputError } from '@roadweave/core';
import { explainFileError } from './file-error.js';
import { isGzipName } from './file-name.js';

const READ_BYTES = 1 << 20;
/** Small enough that what is parsed from one piece dies in the young generation. */
const PIECE_BYTES = 1 << 16;

/** Streams a file's content, unzipped if its name ends in `.gz`. An empty file is an error. */
export async function* readBytes(file: string): AsyncGenerator<Buffer> {
  const gunzip = isGzipName(file) && (await import('node:zlib')).createGunzip({ chunkSize: READ_BYTES });
  const stored = createReadStream(file, { highWaterMark: READ_BYTES });
  // The pipeline's errors surface in the loop below.
  const content: Readable = gunzip ? pipeline(stored, gunzip, () => undefined) : stored;
  let isEmpty = true;
  try {
    for await (const bytes of content) {
      isEmpty = false;
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
    }
  } catch (error) {
    throw explainFileError(error, file);
  }
  if (isEmpty) throw new InputError('the file is empty', { file });
}

/** Streams a file's content as UTF-8 text. */
export async function* readText(file: string): AsyncGenerator<string> {
  const decoder = new StringDecoder();
  for await (const bytes of readBytes(file)) yield decoder.write(bytes);
  yield decoder.end();
}

/** Copies a piece of streamed text that is to be kept: in V8 a substring keeps its whole source alive. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}
