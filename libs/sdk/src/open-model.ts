import type { Trace, TraceMatch } from '@roadweave/core';
import type { MatchOptions } from '@roadweave/matcher';
import { checkMatchOptions } from './check-options.js';
import { readModel } from './models/model-folder.js';
import type { Network } from './network.js';

/** A trained model on its network. */
export interface Model {
  /** As {@link Network.match}, but the model chooses the route. */
  match(trace: Trace, options?: MatchOptions): TraceMatch;
  /** Frees the weights, which the garbage collector cannot do. */
  close(): void;
}

/**
 * Opens the model that {@link trainModel} saved in a folder. For files and large batches, use {@link matchFiles}.
 *
 * @throws InputError if the model is missing, damaged, too new, or was trained on another network.
 */
export async function openModel(network: Network, folder: string): Promise<Model> {
  const saved = await readModel(folder, network);
  const { ModelMatcher } = await import('./models/model-matcher.js');
  const matcher = await ModelMatcher.start(network.graph, saved);
  return {
    match(trace, options = {}) {
      checkMatchOptions(options);
      return matcher.match(trace, options);
    },
    close: () => matcher.dispose(),
  };
}
