import { createReadStream, statSync } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { InputError } from '@roadweave/core';
import { explainFileError } from './file-error.js';
import { type FileKind, kindOf, WrongKindError } from './file-kind.js';
import { baseName } from './file-name.js';
import { ByteAllowance } from './limit-error.js';

/** The path that stands for standard input. */
export const STANDARD_INPUT = '-';

const READ_BYTES = 1 << 20;
/** Small enough that what is parsed from one piece dies in the young generation. */
const PIECE_BYTES = 1 << 16;
const GZIP_MARK = '1f8b';
const ENCODING_BY_MARK: Readonly<Record<string, string | undefined>> = { fffe: 'utf-16le', feff: 'utf-16be' };

export interface InputOptions {
  /** Of text without a byte-order mark, such as `windows-1252`. Default: UTF-8. */
  encoding?: string;
  /** @internal */
  allowance?: ByteAllowance;
}

/** A file or standard input, unzipped. Its start can be looked at, and then its content read once. */
export class InputFile {
  /** For messages. */
  readonly path: string;
  /** Without folder and extensions. */
  readonly name: string;
  /** The first bytes, as text. */
  readonly opening: string;
  readonly kind: FileKind;
  /** Only where it is not UTF-8. */
  readonly encoding?: string;

  private constructor(
    path: string,
    private readonly content: Peeked,
    /** Whether the content lies on disk as it is, so that any part of it can be read. */
    readonly isSeekable: boolean,
    readonly allowance: ByteAllowance,
    encoding?: string,
  ) {
    const { head } = content;
    this.path = shownPath(path);
    this.name = path === STANDARD_INPUT ? 'stdin' : baseName(path);
    this.encoding = ENCODING_BY_MARK[head.toString('hex', 0, 2)] ?? encoding;
    this.opening = decoderFor(this.encoding).write(head);
    this.kind = kindOf(head, this.opening, path);
  }

  /** Opens a file for the duration of `work`. An empty file is an error. */
  static async use<Result>(
    path: string,
    { encoding, allowance = new ByteAllowance() }: InputOptions,
    work: (input: InputFile) => Promise<Result>,
  ): Promise<Result> {
    const file = shownPath(path);
    const storedBytes = sizeOf(path);
    const stream =
      path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: READ_BYTES });
    try {
      const stored = await peek(explained(stream, file));
      const isGzipped = stored.head.toString('hex', 0, 2) === GZIP_MARK;
      if (!isGzipped) allowance.check(storedBytes ?? 0, file);
      const content = isGzipped ? await peek(explained(await gunzipped(stored.all), file)) : stored;
      if (content.head.length === 0) throw new WrongKindError('the file is empty', { file });
      return await work(
        new InputFile(path, content, !isGzipped && storedBytes !== undefined, allowance, encoding),
      );
    } finally {
      stream.destroy();
    }
  }

  async *bytes(): AsyncGenerator<Buffer> {
    for await (const bytes of this.content.all) {
      this.allowance.spend(bytes.length, this.path);
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
    }
  }

  /** @param declaredEncoding - The one that the content itself names. */
  async *text(declaredEncoding?: string): AsyncGenerator<string> {
    const decoder = decoderFor(this.encoding ?? declaredEncoding);
    for await (const bytes of this.bytes()) yield decoder.write(bytes);
    yield decoder.end();
  }

  /** The whole content, for formats that cannot be streamed. */
  async whole(maxMegabytes: number): Promise<Uint8Array<ArrayBuffer>> {
    const pieces: Buffer[] = [];
    let byteCount = 0;
    for await (const bytes of this.bytes()) {
      pieces.push(bytes);
      byteCount += bytes.length;
      if (byteCount > maxMegabytes * 1e6) this.fail(`a file of this kind may have up to ${maxMegabytes} MB`);
    }
    // Parsers expect a buffer that holds nothing else, which Node's pooled ones do.
    const content = new Uint8Array(byteCount);
    pieces.reduce((at, bytes) => at + bytes.copy(content, at), 0);
    return content;
  }

  fail(problem: string, place?: string): never {
    throw new InputError(problem, { file: this.path, place });
  }
}

/** Copies a piece of streamed text that is to be kept: in V8 a substring keeps its whole source alive. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}

function shownPath(path: string): string {
  return path === STANDARD_INPUT ? 'standard input' : path;
}

/** `undefined` for a pipe or a device. */
function sizeOf(path: string): number | undefined {
  try {
    const stats = path === STANDARD_INPUT ? undefined : statSync(path);
    return stats?.isFile() ? stats.size : undefined;
  } catch (error) {
    throw explainFileError(error, path);
  }
}

/** `StringDecoder` is the quicker for UTF-8, and `TextDecoder` knows the others. */
function decoderFor(encoding: string | undefined): { write(bytes: Buffer): string; end(): string } {
  if (encoding === undefined) return new StringDecoder();
  try {
    const decoder = new TextDecoder(encoding);
    return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
  } catch {
    throw new InputError(`there is no encoding "${encoding}"; an example is windows-1252`);
  }
}

interface Peeked {
  head: Buffer;
  /** The content from its first byte. */
  all: AsyncIterable<Buffer>;
}

async function peek(pieces: AsyncGenerator<Buffer>): Promise<Peeked> {
  const first: Buffer[] = [];
  let byteCount = 0;
  while (byteCount < PIECE_BYTES) {
    const { done, value } = await pieces.next();
    if (done) break;
    first.push(value);
    byteCount += value.length;
  }
  async function* all(): AsyncGenerator<Buffer> {
    yield* first.splice(0);
    yield* pieces;
  }
  return { head: Buffer.concat(first, Math.min(byteCount, PIECE_BYTES)), all: all() };
}

async function gunzipped(stored: AsyncIterable<Buffer>): Promise<Readable> {
  const { createGunzip } = await import('node:zlib');
  // The pipeline's errors surface where its end is read.
  return pipeline(
    Readable.from(stored, { highWaterMark: 1 }),
    createGunzip({ chunkSize: READ_BYTES }),
    () => undefined,
  );
}

async function* explained(stream: Readable, file: string): AsyncGenerator<Buffer> {
  try {
    yield* stream;
  } catch (error) {
    throw explainFileError(error, file);
  }
}
