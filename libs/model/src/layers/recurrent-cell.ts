import * as tf from '@tensorflow/tfjs-core';
import type { Dense, Weights } from '../weights.js';

export type CellKind = 'gru' | 'lstm';

/** A row for each sequence. The first tensor is the cell's output; an LSTM's memory follows it. */
export type CellState = tf.Tensor[];

/** One step of a recurrent network. */
export interface RecurrentCell {
  /** The input's share of the gates. It does not depend on the state, so all steps can go at once. */
  project: Dense;
  start(output: tf.Tensor): CellState;
  step(projected: tf.Tensor, state: CellState): CellState;
}

export function recurrentCell(
  weights: Weights,
  kind: CellKind,
  inputSize: number,
  size: number,
): RecurrentCell {
  return (kind === 'gru' ? gruCell : lstmCell)(weights, inputSize, size);
}

/** The paper's equations 3 to 6. */
function gruCell(weights: Weights, inputSize: number, size: number): RecurrentCell {
  const recur = weights.linear(size, 3 * size);
  return {
    project: weights.affine(inputSize, 3 * size),
    start: (output) => [output],
    step(projected, [previous]) {
      const [inputGates, inputProposal] = tf.split(projected, [2 * size, size], 1);
      const [stateGates, stateProposal] = tf.split(recur(previous), [2 * size, size], 1);
      const [update, reset] = tf.split(tf.sigmoid(tf.add(inputGates, stateGates)), 2, 1);
      const proposal = tf.tanh(tf.add(inputProposal, tf.mul(reset, stateProposal)));
      return [tf.add(proposal, tf.mul(update, tf.sub(previous, proposal)))];
    },
  };
}

function lstmCell(weights: Weights, inputSize: number, size: number): RecurrentCell {
  const recur = weights.linear(size, 4 * size);
  return {
    project: weights.affine(inputSize, 4 * size),
    start: (output) => [output, output],
    step(projected, [previous, memory]) {
      const [gates, proposal] = tf.split(tf.add(projected, recur(previous)), [3 * size, size], 1);
      const [write, keep, show] = tf.split(tf.sigmoid(gates), 3, 1);
      const nextMemory = tf.add(tf.mul(keep, memory), tf.mul(write, tf.tanh(proposal)));
      return [tf.mul(show, tf.tanh(nextMemory)), nextMemory];
    },
  };
}
