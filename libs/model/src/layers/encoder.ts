import * as tf from '@tensorflow/tfjs-core';
import type { Weights } from '../weights.js';
import { type CellKind, type RecurrentCell, recurrentCell } from './recurrent-cell.js';

export interface EncoderShape {
  cell: CellKind;
  bidirectional: boolean;
  hiddenSize: number;
}

/** What the encoder made of a batch of equally long sequences. */
export interface Encoding {
  /** For each step, `[sequence, Encoder.size]`. */
  states: tf.Tensor[];
  /** The last state of each direction, side by side. */
  summary: tf.Tensor;
}

/** Reads sequences forwards and, if bidirectional, backwards too. */
export class Encoder {
  readonly size: number;
  private readonly cells: RecurrentCell[];

  constructor(
    weights: Weights,
    private readonly shape: EncoderShape,
    inputSize: number,
  ) {
    this.cells = Array.from({ length: shape.bidirectional ? 2 : 1 }, () =>
      recurrentCell(weights, shape.cell, inputSize, shape.hiddenSize),
    );
    this.size = this.cells.length * shape.hiddenSize;
  }

  /** @param inputs - A row for each step of each sequence: all first steps, then all second steps, and so on. */
  encode(inputs: tf.Tensor, stepCount: number): Encoding {
    const [forwards, backwards] = this.cells.map((cell, direction) => {
      const steps = tf.split(cell.project(inputs), stepCount);
      let state = cell.start(tf.zeros([steps[0].shape[0], this.shape.hiddenSize]));
      return (direction === 0 ? steps : steps.toReversed()).map(
        (step) => (state = cell.step(step, state))[0],
      );
    });
    const last = stepCount - 1;
    if (!backwards) return { states: forwards, summary: forwards[last] };
    return {
      states: forwards.map((state, step) => tf.concat([state, backwards[last - step]], 1)),
      summary: tf.concat([forwards[last], backwards[last]], 1),
    };
  }
}
