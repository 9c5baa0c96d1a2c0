import type { Trace } from '@roadweave/core';
import { ChunkMatcher, type ChunkResult, type Job } from './batch/chunk-matcher.js';

/** Enough to keep a thread busy while an earlier, slower chunk holds up the output. */
const CHUNKS_IN_FLIGHT_PER_THREAD = 4;

/** Matches chunks on worker threads that share one graph, and yields the results in order. */
export async function* matchChunks(
  job: Job,
  chunks: Iterable<Trace[]>,
  threads: number,
): AsyncGenerator<ChunkResult> {
  if (threads === 1) {
    const matcher = await ChunkMatcher.start(job);
    try {
      for (const chunk of chunks) yield matcher.run(chunk);
    } finally {
      matcher.close();
    }
    return;
  }

  const { Piscina } = await import('piscina');
  const pool = new Piscina<Trace[], ChunkResult>({
    filename: new URL('./match-worker.js', import.meta.url).href,
    workerData: job,
    minThreads: threads,
    maxThreads: threads,
    // A thread then has its next chunk at hand, and need not wait for the main thread.
    concurrentTasksPerWorker: 2,
  });
  const inFlight: Promise<ChunkResult>[] = [];
  try {
    for (const chunk of chunks) {
      const result = pool.run(chunk);
      // A failure is reported when its turn comes, not as an unhandled rejection before that.
      result.catch(() => undefined);
      if (inFlight.push(result) >= CHUNKS_IN_FLIGHT_PER_THREAD * threads)
        yield await (inFlight.shift() as typeof result);
    }
    for (const result of inFlight) yield await result;
  } finally {
    await pool.destroy();
  }
}
