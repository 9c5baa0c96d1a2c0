import * as tf from '@tensorflow/tfjs-core';
import type { Dense, Weights } from '../weights.js';

/** The encoder's states, and their share of the attention scores. Both are `[sequence, step, size]`. */
export type Memory = [values: tf.Tensor, keys: tf.Tensor];

/** Bahdanau's additive attention: the paper's equations 7 to 9. */
export class Attention {
  private readonly keyOf: Dense;
  private readonly queryOf: Dense;
  private readonly scoreOf: Dense;

  constructor(weights: Weights, valueSize: number, querySize: number) {
    this.keyOf = weights.affine(valueSize, querySize);
    this.queryOf = weights.linear(querySize, querySize);
    this.scoreOf = weights.linear(querySize, 1);
  }

  remember(states: readonly tf.Tensor[]): Memory {
    const [sequences, size] = states[0].shape;
    const rows = tf.reshape(tf.concat([...states], 1), [-1, size]);
    const bySequence = [sequences, states.length, -1];
    return [tf.reshape(rows, bySequence), tf.reshape(this.keyOf(rows), bySequence)];
  }

  /** For each sequence, the mean of its remembered states, weighted by how well they answer its query. */
  context(query: tf.Tensor, [values, keys]: Memory): tf.Tensor {
    const [sequences, steps, size] = keys.shape;
    const agreement = tf.tanh(tf.add(keys, tf.reshape(this.queryOf(query), [sequences, 1, size])));
    const scores = tf.reshape(this.scoreOf(tf.reshape(agreement, [-1, size])), [sequences, steps]);
    const shares = tf.reshape(tf.softmax(scores), [sequences, 1, steps]);
    return tf.reshape(tf.matMul(shares, values), [sequences, -1]);
  }
}
