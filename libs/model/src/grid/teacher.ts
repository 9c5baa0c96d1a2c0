import * as tf from '@tensorflow/tfjs-core';
import { Optimiser } from '../optimiser.js';
import type { Assessment, GridNetwork } from './grid-network.js';
import type { Example } from './sequences.js';

/** How a network did on a batch, with teacher forcing. */
export interface Marks {
  /** Cross-entropy per step, in nats. */
  loss: number;
  tokenAccuracy: number;
}

/** Trains a grid network, batch by batch. */
export class Teacher {
  readonly optimiser: Optimiser;

  constructor(private readonly network: GridNetwork) {
    this.optimiser = new Optimiser(network.weights);
  }

  /** Takes one step, and gives the marks from before it. */
  teach(examples: readonly Example[], learningRate: number): Promise<Marks> {
    let accuracy!: tf.Scalar;
    const loss = this.optimiser.descend(() => {
      const assessment = this.network.assess(examples);
      accuracy = tf.keep(assessment.accuracy);
      return assessment.loss;
    }, learningRate);
    return readMarks({ loss, accuracy });
  }
}

/** The marks of a batch, without learning from it. */
export function markExamples(network: GridNetwork, examples: readonly Example[]): Promise<Marks> {
  return readMarks(tf.tidy(() => network.assess(examples)));
}

async function readMarks({ loss, accuracy }: Assessment): Promise<Marks> {
  const marks = { loss: (await loss.data())[0], tokenAccuracy: (await accuracy.data())[0] };
  tf.dispose([loss, accuracy]);
  return marks;
}
