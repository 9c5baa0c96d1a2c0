import type { Trace } from '@roadweave/core';
import { type FileKind, wrongKind } from '../files/file-kind.js';
import { InputFile } from '../files/input.js';
import { ByteAllowance } from '../files/limit-error.js';
import { FixStore, type TracePiece } from './fix-store.js';
import { joinPieces } from './join-pieces.js';
import { type ReadingListener, TraceFile } from './trace-file.js';

/** Loads a reader, so that a run pays only for the parser that it uses. */
type TraceFormat = () => Promise<(file: TraceFile) => Promise<void>>;

const CSV: TraceFormat = async () => (await import('./csv.js')).readCsvTraces;
const GPX: TraceFormat = async () => (await import('./gpx.js')).readGpxTraces;
const FORMATS: Partial<Record<FileKind, TraceFormat>> = { csv: CSV, gpx: GPX };

export interface ReadTracesOptions extends ReadingListener {
  /** How many fixes stay in memory, at 44 bytes each, before they go to a temporary file. Default: 2 million. */
  maxBufferedFixes?: number;
  /** The most bytes in all files together, after decompression. More is a `LimitError`. Default: any number. */
  maxBytes?: number;
  /** The most fixes in all files together. More is a `LimitError`. Default: any number. */
  maxFixes?: number;
}

/** The traces of one or more files, read and checked in full. */
export interface TraceStore {
  readonly traceCount: number;
  readonly fixCount: number;
  /** The traces in order of first appearance, each with its fixes in recorded order. */
  traces(): Iterable<Trace>;
  /** Frees the temporary file, if there is one. */
  close(): void;
}

/**
 * Reads CSV and GPX files, gzipped or not, whose traces may be interleaved and larger than memory.
 *
 * @throws InputError if any of the files is unusable.
 */
export async function readTraces(paths: string[], options: ReadTracesOptions = {}): Promise<TraceStore> {
  const { maxBufferedFixes = 2_000_000, maxFixes = Infinity } = options;
  if (!Number.isInteger(maxBufferedFixes) || maxBufferedFixes < 1) {
    throw new RangeError(`maxBufferedFixes must be a whole number from 1, but is ${maxBufferedFixes}.`);
  }
  const allowance = new ByteAllowance(options.maxBytes);
  const store = new FixStore(maxBufferedFixes);
  const piecesByFile: TracePiece[][] = [];
  try {
    for (const path of paths) {
      await InputFile.use(path, { allowance }, async (input) => {
        const read = await FORMATS[input.kind]?.();
        if (!read) throw wrongKind('GPS traces', input);
        const file = new TraceFile(input, store, options, maxFixes);
        await read(file);
        file.finish();
        piecesByFile.push(file.pieces);
      });
    }
  } catch (error) {
    store.close();
    throw error;
  }
  const piecesById = joinPieces(piecesByFile.flat());
  return {
    traceCount: piecesById.size,
    fixCount: store.fixCount,
    *traces() {
      for (const [id, pieces] of piecesById) yield store.trace(id, pieces);
    },
    close: () => store.close(),
  };
}
