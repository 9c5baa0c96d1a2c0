import type { Trace } from '@roadweave/core';
import { ChunkMatcher, type ChunkResult, type Job } from './batch/chunk-matcher.js';

/** Enough to keep a thread busy while an earlier, slower chunk holds up the output. */
const CHUNKS_IN_FLIGHT_PER_THREAD = 4;

/** Workers take a while to start and warm up, so they pay only if a trial shows this much work left. */
const TRIAL = { leastMs: 300, leftMs: 3000 };

/** How many threads may work on a batch. */
export interface Crew {
  threads: number;
  /** If given, the main thread starts alone, and calls in workers only if this many fixes are worth it. */
  trialOfFixes?: number;
}

/** Matches chunks, and yields the results in order. They are the same whichever thread made them. */
export async function* matchOnThreads(
  job: Job,
  chunks: Generator<Trace[]>,
  { threads, trialOfFixes }: Crew,
): AsyncGenerator<ChunkResult> {
  if (threads === 1 || trialOfFixes !== undefined) {
    const matcher = await ChunkMatcher.start(job);
    try {
      const startMs = performance.now();
      for (let doneFixes = 0, leftMs = 0; threads === 1 || leftMs < TRIAL.leftMs;) {
        const chunk = chunks.next();
        if (chunk.done) return;
        const result = matcher.run(chunk.value);
        yield result;
        doneFixes += result.summary.fixes;
        const elapsedMs = performance.now() - startMs;
        if (trialOfFixes && elapsedMs > TRIAL.leastMs) leftMs = elapsedMs * (trialOfFixes / doneFixes - 1);
      }
    } finally {
      matcher.close();
    }
  }
  yield* onWorkers(job, chunks, threads);
}

/** Threads that match the chunks of one job. They share one copy of the graph. */
export interface ChunkPool {
  run(chunk: Trace[]): Promise<ChunkResult>;
  destroy(): Promise<void>;
}

export async function startPool(job: Job, threads: number): Promise<ChunkPool> {
  const { Piscina } = await import('piscina');
  return new Piscina<Trace[], ChunkResult>({
    filename: new URL('./match-worker.js', import.meta.url).href,
    workerData: job,
    minThreads: threads,
    maxThreads: threads,
    // A thread then has its next chunk at hand, and need not wait for the main thread.
    concurrentTasksPerWorker: 2,
  });
}

async function* onWorkers(job: Job, chunks: Iterable<Trace[]>, threads: number): AsyncGenerator<ChunkResult> {
  const pool = await startPool(job, threads);
  const inFlight: Promise<ChunkResult>[] = [];
  try {
    for (const chunk of chunks) {
      const result = pool.run(chunk);
      // A failure is reported when its turn comes, not as an unhandled rejection before that.
      result.catch(() => undefined);
      if (inFlight.push(result) >= CHUNKS_IN_FLIGHT_PER_THREAD * threads) {
        yield await (inFlight.shift() as typeof result);
      }
    }
    for (const result of inFlight) yield await result;
  } finally {
    await pool.destroy();
  }
}
