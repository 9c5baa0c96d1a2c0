import type { Trace, TraceMatch } from '@roadweave/core';
import type { MatchOptions } from '@roadweave/matcher';
import { RoadGraph } from '@roadweave/roadgraph';
import { ChunkMatcher, type Job } from './batch/chunk-matcher.js';
import { checkMatchOptions } from './check-options.js';
import type { MatchFilesOptions } from './match-files.js';
import { readModel } from './models/model-folder.js';
import { Network } from './network.js';

/** A network and a method of matching, in a form that can be posted to any number of threads without a copy. */
export interface SharedNetwork {
  /** @internal */
  job: Job;
}

/** One thread's use of a {@link SharedNetwork}. */
export interface JoinedNetwork {
  network: Network;
  /** As {@link Network.match}, by the shared method. A trace that trips the matcher comes back as unmatched. */
  match(trace: Trace, options?: MatchOptions): TraceMatch;
}

/** @throws InputError if the model is unusable. */
export async function shareNetwork(
  network: Network,
  options: Pick<MatchFilesOptions, 'model'> = {},
): Promise<SharedNetwork> {
  const model = options.model === undefined ? undefined : await readModel(options.model, network);
  return { job: { graphBytes: network.graph.bytes, model, wanted: {} } };
}

export async function joinNetwork({ job }: SharedNetwork): Promise<JoinedNetwork> {
  const matcher = await ChunkMatcher.start(job);
  return {
    network: new Network(new RoadGraph(job.graphBytes)),
    match(trace, options = {}) {
      checkMatchOptions(options);
      return matcher.matchAlone(trace, options);
    },
  };
}
