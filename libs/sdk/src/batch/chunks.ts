import type { Trace } from '@roadweave/core';

/** Large enough that passing a chunk to a thread costs little beside matching it. */
export const CHUNK_FIXES = 10_000;
const CHUNK_TRACES = 500;

/** Groups traces into units of work. The cuts depend on the input alone, never on the number of threads. */
export function* inChunks(traces: Iterable<Trace>): Generator<Trace[]> {
  let chunk: Trace[] = [];
  let fixCount = 0;
  for (const trace of traces) {
    chunk.push(trace);
    fixCount += trace.lons.length;
    if (fixCount < CHUNK_FIXES && chunk.length < CHUNK_TRACES) continue;
    yield chunk;
    [chunk, fixCount] = [[], 0];
  }
  if (chunk.length > 0) yield chunk;
}
