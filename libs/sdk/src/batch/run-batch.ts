import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { InputError } from '@roadweave/core';
import { readTraces, type TraceStore } from '@roadweave/formats';
import { checkRange } from '../check-options.js';
import { matchChunks } from '../match-threads.js';
import type { Network } from '../network.js';
import type { ChunkResult, Job } from './chunk-matcher.js';
import { CHUNK_FIXES, inChunks } from './chunks.js';
import { addSummary, emptySummary, type MatchSummary } from './summary.js';

/** How far a batch has come. The total is known once all files are read. */
export interface MatchProgress {
  stage: 'reading' | 'matching';
  fixes: number;
  totalFixes?: number;
}

/** How a batch of trace files is run. */
export interface BatchOptions {
  /** The results are the same for any number. Default: one for each core, if there is enough work. */
  threads?: number;
  onProgress?(progress: MatchProgress): void;
  /** Hears of rows that could not be used. */
  onWarning?(message: string): void;
}

/**
 * Reads trace files, matches them in chunks, and hands each chunk's result to `consume`, in order.
 *
 * @param release - Gets the traces afterwards, and must close them.
 * @throws InputError if a file is unusable or no trace has a route.
 */
export async function runBatch(
  network: Network,
  traceFiles: readonly string[],
  job: Omit<Job, 'graphBytes'>,
  { threads, onProgress, onWarning }: BatchOptions,
  consume: (result: ChunkResult) => unknown,
  release = (store: TraceStore): void => store.close(),
): Promise<MatchSummary> {
  checkRange('the number of threads', threads, { least: 1, most: 256, whole: true });
  if (traceFiles.length === 0) throw new InputError('there are no trace files to match');
  const store = await readTraces([...traceFiles], {
    onWarning,
    onProgress: (fixes) => onProgress?.({ stage: 'reading', fixes }),
  });
  try {
    const { fixCount, traceCount } = store;
    const crew = {
      threads: Math.max(
        1,
        Math.min(threads ?? availableParallelism(), traceCount, Math.ceil(fixCount / CHUNK_FIXES)),
      ),
      trialOfFixes: threads === undefined ? fixCount : undefined,
    };
    const summary = emptySummary();
    for await (const result of matchChunks(
      { ...job, graphBytes: network.graph.bytes },
      inChunks(store.traces()),
      crew,
    )) {
      await consume(result);
      // On one thread nothing else may wait for the event loop, and Ctrl-C would go unheard.
      await setImmediate();
      addSummary(summary, result.summary);
      onProgress?.({ stage: 'matching', fixes: summary.fixes, totalFixes: fixCount });
    }
    refuseIfNoneMatched(summary, traceFiles);
    return summary;
  } finally {
    release(store);
  }
}

function refuseIfNoneMatched({ traces, unmatched }: MatchSummary, traceFiles: readonly string[]): void {
  const reasons = [...unmatched].sort(([, a], [, b]) => b.count - a.count);
  if (reasons.reduce((sum, [, { count }]) => sum + count, 0) < traces) return;
  const [reason, { example }] = reasons[0];
  const file = traceFiles.length === 1 ? traceFiles[0] : `${traceFiles[0]} and ${traceFiles.length - 1} more`;
  throw new InputError(`no trace matched: ${reason}`, { file, place: `trace ${example}` });
}
