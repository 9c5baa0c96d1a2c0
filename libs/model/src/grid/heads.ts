import * as tf from '@tensorflow/tfjs-core';
import { indices } from '../layers/embedding.js';
import type { Weights } from '../weights.js';

/** The sizes that a head's layers need. */
export interface HeadSizes {
  decoder: number;
  hidden: number;
}

/** The paper's head: a logit for every cell that holds a road point. */
export function everyCellHead(
  weights: Weights,
  sizes: HeadSizes,
  outputCount: number,
): (decoded: tf.Tensor) => tf.Tensor2D {
  const mix = weights.affine(sizes.decoder, sizes.hidden);
  const logitsOf = weights.linear(sizes.hidden, outputCount);
  return (decoded) => logitsOf(tf.tanh(mix(decoded)));
}

/** A logit that no softmax gives any weight. */
const IMPOSSIBLE = -1e9;

/**
 * The topology mask: logits for the choices at hand only.
 *
 * @param described - A row for each choice, those of the first decoded row first.
 * @param counts - The number of choices of each decoded row. Shorter rows are padded with impossible logits.
 */
export type ChoiceHead = (decoded: tf.Tensor, described: tf.Tensor, counts: readonly number[]) => tf.Tensor2D;

export function choiceHead(weights: Weights, sizes: HeadSizes, descriptionSize: number): ChoiceHead {
  const readDecoder = weights.linear(sizes.decoder, sizes.hidden);
  const readChoice = weights.affine(descriptionSize, sizes.hidden);
  const mix = weights.affine(sizes.hidden, sizes.hidden);
  // These start from zero, so that an untrained model has no preference.
  const logitOf = weights.linear(sizes.hidden, 1, 0);
  const wishOf = weights.linear(sizes.decoder, descriptionSize, 0);

  return (decoded, described, counts) => {
    const width = Math.max(...counts);
    const owners: number[] = [];
    const slots = new Int32Array(counts.length * width).fill(described.shape[0]);
    counts.forEach((count, row) => {
      for (let at = 0; at < count; at++) slots[row * width + at] = owners.push(row) - 1;
    });
    const forEachChoice = (rows: tf.Tensor): tf.Tensor => tf.gather(rows, indices(owners));
    // A product, as in the full softmax, finds the choice that the decoder has in mind; a small network weighs the rest.
    const likeness = tf.sum(tf.mul(forEachChoice(wishOf(decoded)), described), 1, true);
    const joined = tf.add(forEachChoice(readDecoder(decoded)), readChoice(described));
    const logits = tf.add(likeness, logitOf(tf.relu(mix(tf.relu(joined)))));
    const padded = tf.gather(tf.concat([logits, tf.fill([1, 1], IMPOSSIBLE)]), indices(slots));
    return tf.reshape(padded, [counts.length, width]);
  };
}
