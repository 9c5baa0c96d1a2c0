import { GridNetwork, type GridShape } from '../grid/grid-network.js';
import type { Choice, Example } from '../grid/sequences.js';
import { Weights } from '../weights.js';

/** A toy task: a walk round a ring of outputs, one or two at a time. The source names each output by its token. */
export const RING = 6;

const CHOICES = Array.from({ length: RING }, (_, output) => ({
  output,
  features: [output / RING],
  next: [] as Choice[],
}));
for (const choice of CHOICES) {
  choice.next.push(CHOICES[(choice.output + 1) % RING], CHOICES[(choice.output + 2) % RING]);
}

/** Every walk of a length. */
export function walks(length: number): Example[] {
  let truths: Choice[][] = CHOICES.map((choice) => [choice]);
  while (truths[0].length < length) {
    truths = truths.flatMap((truth) => truth[truth.length - 1].next.map((next) => [...truth, next]));
  }
  return truths.map((truth) => ({
    words: truth.map(({ output }) => [output, RING + (output % 2)]),
    features: truth.map((_, step) => [step / length]),
    first: CHOICES,
    truth,
  }));
}

export function ringNetwork(changes: Partial<GridShape> = {}, saved?: Float32Array[]): GridNetwork {
  const shape: GridShape = {
    cell: 'gru',
    bidirectional: true,
    attention: true,
    mask: false,
    hiddenSize: 16,
    embeddingSize: 8,
    tokenCount: RING + 2,
    outputCount: RING,
    sourceFeatureCount: 1,
    choiceFeatureCount: 1,
    ...changes,
  };
  return new GridNetwork(new Weights(1, saved), shape, (output) => [output]);
}

/** The paper's model, its baselines, and the masked model. */
export const VARIANTS: [string, Partial<GridShape>][] = [
  ['Bi-GRU with attention', {}],
  ['LSTM', { cell: 'lstm', bidirectional: false, attention: false }],
  ['Bi-LSTM', { cell: 'lstm', attention: false }],
  ['Bi-LSTM with attention', { cell: 'lstm' }],
  ['masked Bi-GRU', { mask: true }],
];
