import * as tf from '@tensorflow/tfjs-core';
import type { Weights } from '../weights.js';

/** The tokens that spell one thing. */
export type Word = readonly number[];

const INITIAL_SPREAD = 0.1;

/** A vector for each token. A word is the sum of its tokens, so it takes one step however it is spelt. */
export class Embedding {
  private readonly table: tf.Variable;

  constructor(weights: Weights, tokenCount: number, size: number, spread = INITIAL_SPREAD) {
    this.table = weights.variable([tokenCount, size], spread);
  }

  /** One row for each word. */
  embed(words: readonly Word[]): tf.Tensor2D {
    const tokens: number[] = [];
    const wordOfToken: number[] = [];
    words.forEach((word, index) => {
      for (const token of word) {
        tokens.push(token);
        wordOfToken.push(index);
      }
    });
    if (tokens.length === 0) return tf.zeros([words.length, this.table.shape[1] as number]);
    const rows = tf.gather(this.table, indices(tokens));
    return tf.unsortedSegmentSum(rows, indices(wordOfToken), words.length) as tf.Tensor2D;
  }
}

export const indices = (values: ArrayLike<number>): tf.Tensor1D =>
  tf.tensor1d(Int32Array.from(values), 'int32');
