import type { Trace } from '@roadweave/core';
import { formatOf } from '../files/file-name.js';
import { FixStore, type TracePiece } from './fix-store.js';
import { joinPieces } from './join-pieces.js';
import { type ReadingListener, TraceFile } from './trace-file.js';

/** Loads a reader, so that a run pays only for the parser that it uses. */
type TraceFormat = () => Promise<(file: TraceFile) => Promise<void>>;

const CSV: TraceFormat = async () => (await import('./csv.js')).readCsvTraces;
const GPX: TraceFormat = async () => (await import('./gpx.js')).readGpxTraces;
const FORMATS = { '.csv': CSV, '.tsv': CSV, '.txt': CSV, '.gpx': GPX };

export interface ReadTracesOptions extends ReadingListener {
  /** How many fixes stay in memory, at 44 bytes each, before they go to a temporary file. Default: 2 million. */
  maxBufferedFixes?: number;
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
  const { maxBufferedFixes = 2_000_000 } = options;
  if (!Number.isInteger(maxBufferedFixes) || maxBufferedFixes < 1) {
    throw new RangeError(`maxBufferedFixes must be a whole number from 1, but is ${maxBufferedFixes}.`);
  }
  // A mistyped last name should not cost the time of reading all the others.
  const formats = paths.map((path) => formatOf(path, FORMATS, 'GPS traces'));
  const store = new FixStore(maxBufferedFixes);
  const piecesByFile: TracePiece[][] = [];
  try {
    for (const [index, path] of paths.entries()) {
      const read = await formats[index]();
      const file = new TraceFile(path, store, options);
      await read(file);
      file.finish();
      piecesByFile.push(file.pieces);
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
