import { rmSync, type Stats } from 'node:fs';
import { access, constants, open, readlink, realpath, rename, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '@roadweave/core';
import { errorCode, explainFileError } from './file-error.js';
import { isGzipName } from './file-name.js';

/** Where a result goes. Writes take effect in the order of the calls. */
export interface Output {
  /** Resolves when the data has been handed to the system, so awaiting it gives backpressure. */
  write(data: string | Uint8Array): Promise<void>;
  /** Completes the result, and only then replaces a file of the same name. */
  commit(): Promise<void>;
  /** Drops a result that was not committed, and leaves a file of the same name as it was. */
  discard(): Promise<void>;
}

/** Gzip members of this size compress as well as one stream. */
const GZIP_MEMBER_BYTES = 1 << 20;

/**
 * Opens a file, or standard output if there is no path. A name that ends in `.gz` is gzipped.
 *
 * @throws InputError, here or from the output's methods, if the file cannot be written.
 */
export async function openOutput(path: string | undefined): Promise<Output> {
  if (path === undefined || path === '/dev/stdout') {
    return inOrder(toStream(process.stdout), 'standard output');
  }
  if (path === '/dev/stderr') return inOrder(toStream(process.stderr), 'standard error');
  try {
    const output = await toPath(path);
    return inOrder(isGzipName(path) ? gzipped(output) : output, path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') throw new InputError('its folder does not exist', { file: path });
    throw explainFileError(error, path);
  }
}

/** Writes a whole result at once, with the guarantees of {@link openOutput}. */
export async function writeWhole(
  path: string | undefined,
  data: string | Uint8Array | Iterable<Uint8Array>,
): Promise<void> {
  const output = await openOutput(path);
  try {
    for (const piece of typeof data === 'string' || ArrayBuffer.isView(data) ? [data] : data) {
      await output.write(piece as string | Uint8Array);
    }
    await output.commit();
  } finally {
    await output.discard();
  }
}

/** Queues the calls and explains their errors. After a failure nothing more is written or committed. */
function inOrder(output: Output, name: string): Output {
  let queue = Promise.resolve();
  const enqueue = (step: () => Promise<void>): Promise<void> =>
    (queue = queue.then(step).catch((error) => Promise.reject(explainFileError(error, name))));
  return {
    write: (data) => enqueue(() => output.write(data)),
    commit: () => enqueue(output.commit),
    discard: () => queue.then(output.discard, output.discard),
  };
}

function toStream(stream: NodeJS.WriteStream): Output {
  // The callback of a write reports its error; without a listener the event would end the process too.
  if (stream.listenerCount('error') === 0) stream.on('error', () => undefined);
  return {
    write: (data) =>
      new Promise((done, fail) => stream.write(data, (error) => (error ? fail(error) : done()))),
    commit: () => Promise.resolve(),
    discard: () => Promise.resolve(),
  };
}

async function toPath(path: string): Promise<Output> {
  const existing = await stat(path).catch((error) =>
    errorCode(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
  if (!existing || existing.isFile()) return toReplacement(await followLinks(path), existing);
  // A device or pipe cannot be replaced. A folder fails here.
  const device = await open(path, 'w');
  return {
    write: (data) => device.writeFile(data),
    commit: () => device.close(),
    discard: () => device.close(),
  };
}

/** Unlike `realpath`, this also follows a link to a file that does not exist yet. */
async function followLinks(path: string): Promise<string> {
  const target = await readlink(path).catch(() => undefined);
  return target === undefined ? path : followLinks(resolve(await realpath(dirname(path)), target));
}

const temporaryPaths = new Set<string>();

function removeTemporaries(): void {
  for (const path of temporaryPaths) rmSync(path, { force: true });
}

async function toReplacement(path: string, existing: Stats | undefined): Promise<Output> {
  // Renaming would get past a write-protected file.
  if (existing) await access(path, constants.W_OK);
  const temporaryPath = join(
    dirname(path),
    `.roadweave-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`,
  );
  const file = await open(temporaryPath, 'wx', existing ? 0o600 : 0o666);
  if (temporaryPaths.size === 0) process.on('exit', removeTemporaries);
  temporaryPaths.add(temporaryPath);
  const forget = (): void => {
    temporaryPaths.delete(temporaryPath);
    if (temporaryPaths.size === 0) process.off('exit', removeTemporaries);
  };
  return {
    write: (data) => file.writeFile(data),
    async commit() {
      if (existing) await file.chmod(existing.mode & 0o777);
      await file.close();
      await rename(temporaryPath, path);
      forget();
    },
    async discard() {
      rmSync(temporaryPath, { force: true });
      forget();
      await file.close();
    },
  };
}

/** A gzip file may consist of several members, so each large piece is compressed on its own. */
function gzipped(output: Output): Output {
  const pieces: Buffer[] = [];
  let byteCount = 0;
  const flush = async (): Promise<void> => {
    const { gzip } = await import('node:zlib');
    byteCount = 0;
    await output.write(await promisify(gzip)(Buffer.concat(pieces.splice(0))));
  };
  return {
    async write(data) {
      const piece = Buffer.from(data);
      pieces.push(piece);
      byteCount += piece.length;
      if (byteCount >= GZIP_MEMBER_BYTES) await flush();
    },
    commit: () => flush().then(output.commit),
    discard: output.discard,
  };
}
