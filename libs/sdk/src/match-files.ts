import { availableParallelism } from 'node:os';
import { InputError } from '@roadweave/core';
import { readTraces, type TraceStore } from '@roadweave/formats';
import type { MatchOptions } from '@roadweave/matcher';
import type { Job } from './batch/chunk-matcher.js';
import { CHUNK_FIXES, inChunks } from './batch/chunks.js';
import { type MatchOutputPaths, MatchOutputs } from './batch/match-outputs.js';
import { addSummary, emptySummary, type MatchSummary } from './batch/summary.js';
import { checkMatchOptions, checkRange } from './check-options.js';
import { matchChunks } from './match-threads.js';
import { type Network, type NetworkOptions, openNetwork } from './network.js';
import { protectFiles } from './protect-files.js';

/** How far a batch has come. The total is known once all files are read. */
export interface MatchProgress {
  stage: 'reading' | 'matching';
  fixes: number;
  totalFixes?: number;
}

/** Options of {@link matchFiles}. */
export interface MatchFilesOptions
  extends MatchOutputPaths, NetworkOptions, Pick<MatchOptions, 'stopMinutes' | 'splitAfterMinutes'> {
  /** The results are the same for any number. Default: one for each core, if there is enough work. */
  threads?: number;
  onProgress?(progress: MatchProgress): void;
  /** Hears of rows that could not be used. */
  onWarning?(message: string): void;
}

/** A thread takes about as long to start and warm up as to match this many fixes. */
const FIXES_WORTH_A_THREAD = 100_000;

/**
 * Matches the traces in CSV and GPX files and writes the results, as `roadweave match` does.
 *
 * @param network - An open network, or the path of one.
 * @throws InputError if an input is unusable or no trace has a route. No file is replaced then.
 */
export async function matchFiles(
  network: Network | string,
  traceFiles: readonly string[],
  options: MatchFilesOptions = {},
): Promise<MatchSummary> {
  const { output, points, roads, totals, stops, onProgress, onWarning } = options;
  checkMatchOptions(options);
  checkRange('the number of threads', options.threads, { least: 1, most: 256, whole: true });
  if (traceFiles.length === 0) throw new InputError('there are no trace files to match');
  protectFiles(
    [typeof network === 'string' ? network : network.file, ...traceFiles],
    [output, points, roads, totals, stops],
  );

  const outputs = await MatchOutputs.open(options);
  let store: TraceStore | undefined;
  try {
    store = await readTraces([...traceFiles], {
      onWarning,
      onProgress: (fixes) => onProgress?.({ stage: 'reading', fixes }),
    });
    const opened = typeof network === 'string' ? await openNetwork(network, options) : network;
    const summary = await matchStore(opened, store, outputs, options);
    refuseIfNoneMatched(summary, traceFiles);
    await outputs.commit();
    return summary;
  } finally {
    store?.close();
    await outputs.discard();
  }
}

async function matchStore(
  network: Network,
  store: TraceStore,
  outputs: MatchOutputs,
  options: MatchFilesOptions,
): Promise<MatchSummary> {
  const { points, roads, totals, stops, stopMinutes, splitAfterMinutes, onProgress } = options;
  const wanted = { points: !!points, roads: !!roads, totals: !!totals, stops: !!stops };
  const job: Job = { graphBytes: network.graph.bytes, wanted, stopMinutes, splitAfterMinutes };
  const worthwhile = Math.min(availableParallelism(), Math.ceil(store.fixCount / FIXES_WORTH_A_THREAD));
  const threads = Math.min(
    options.threads ?? worthwhile,
    store.traceCount,
    Math.ceil(store.fixCount / CHUNK_FIXES),
  );

  const summary = emptySummary();
  for await (const result of matchChunks(job, inChunks(store.traces()), Math.max(1, threads))) {
    await outputs.write(result);
    addSummary(summary, result.summary);
    onProgress?.({ stage: 'matching', fixes: summary.fixes, totalFixes: store.fixCount });
  }
  return summary;
}

function refuseIfNoneMatched({ traces, unmatched }: MatchSummary, traceFiles: readonly string[]): void {
  const reasons = [...unmatched].sort(([, a], [, b]) => b.count - a.count);
  if (reasons.reduce((sum, [, { count }]) => sum + count, 0) < traces) return;
  const [reason, { example }] = reasons[0];
  const file = traceFiles.length === 1 ? traceFiles[0] : `${traceFiles[0]} and ${traceFiles.length - 1} more`;
  throw new InputError(`no trace matched: ${reason}`, { file, place: `trace ${example}` });
}
