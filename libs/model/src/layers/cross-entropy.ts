import * as tf from '@tensorflow/tfjs-core';
import { indices } from './embedding.js';

/** Keeps the logarithm finite. */
const LEAST_CHANCE = 1e-30;

/**
 * The mean of `-log softmax(logits)[target]` over the rows.
 * The logits can be the largest tensor by far, and this passes over them less often than the stock loss.
 */
export function crossEntropy(logits: tf.Tensor2D, targets: readonly number[]): tf.Scalar {
  const [rows, classes] = logits.shape;
  const places = targets.map((target, row) => row * classes + target);
  return tf.customGrad((input, save) => {
    const chances = tf.softmax(input as tf.Tensor);
    (save as tf.GradSaveFunc)([chances]);
    const ofTargets = tf.gather(tf.reshape(chances, [-1]), indices(places));
    return {
      value: tf.neg(tf.mean<tf.Scalar>(tf.log(tf.add(ofTargets, LEAST_CHANCE)))),
      gradFunc(outer: tf.Tensor, [saved]: tf.Tensor[]) {
        const wanted = tf.unsortedSegmentSum(tf.ones([rows]), indices(places), rows * classes);
        return tf.mul(tf.sub(saved, tf.reshape(wanted, [rows, classes])), tf.div(outer, rows));
      },
    };
  })(logits);
}
