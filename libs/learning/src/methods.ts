// What matching needs of this library. It loads a model's code, and TensorFlow.js, only for a model.
import { badOption, checkOneOf, optionText } from '@roadweave/core';
import { Matcher } from '@roadweave/matcher';
import type { RoadGraph } from '@roadweave/roadgraph';
import { suitsShippedModel } from './lattice/suits-shipped-model.js';
import type { SavedModel } from './models/carry-over.js';
import { filesIn, type Network } from './models/model-folder.js';
import type { MethodMatcher } from './models/model-matcher.js';

export { filesIn, type MethodMatcher, type SavedModel };

/** How routes are chosen. */
export interface MethodOptions {
  /** `seq2seq` uses the shipped model, unless `model` names another. Default: `seq2seq` with a model, else `hmm`. */
  method?: 'hmm' | 'seq2seq';
  /** The folder of a model that was trained for this network. */
  model?: string;
}

export function checkMethod({ method, model, learn }: MethodOptions & { learn?: boolean }): void {
  checkOneOf('method', method, ['hmm', 'seq2seq']);
  if (learn && (method === 'seq2seq' || model !== undefined)) {
    const other = model === undefined ? optionText('method', method) : optionText('model');
    throw badOption(
      'learn',
      `${optionText('learn', true)} makes its own model, and takes no ${other}; leave one out`,
    );
  }
  if (method === 'hmm' && model !== undefined) {
    throw badOption('model', `${optionText('method', 'hmm')} takes no ${optionText('model')}; leave one out`);
  }
}

/** The model that the options ask for; none for `hmm`. It can be posted to other threads. */
export async function chooseModel(options: MethodOptions, network: Network): Promise<SavedModel | undefined> {
  checkMethod(options);
  if (options.model !== undefined) {
    return (await import('./models/read-model.js')).readModel(options.model, network);
  }
  return options.method === 'seq2seq' && suitsShippedModel(network.graph)
    ? (await import('./lattice/lattice-model.js')).shippedModel()
    : undefined;
}

/** Starts the matcher for what {@link chooseModel} gave. */
export async function startMatcher(graph: RoadGraph, model?: SavedModel): Promise<MethodMatcher> {
  if (!model) return new Matcher(graph);
  const { description, arrays } = model;
  return description.head === 'self-taught'
    ? (await import('./self-taught/self-taught-matcher.js')).selfTaughtMatcher(graph, { description, arrays })
    : (await import('./models/model-matcher.js')).startModel(graph, { description, arrays });
}
