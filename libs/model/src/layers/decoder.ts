import * as tf from '@tensorflow/tfjs-core';
import type { Dense, Weights } from '../weights.js';
import { Attention, type Memory } from './attention.js';
import { indices } from './embedding.js';
import type { Encoding } from './encoder.js';
import { type CellKind, type CellState, type RecurrentCell, recurrentCell } from './recurrent-cell.js';

export interface DecoderShape {
  cell: CellKind;
  attention: boolean;
  hiddenSize: number;
}

/** Where the decoder stands in each sequence. Without attention, the memory is just the encoder's summary. */
export type DecoderState = { recurrent: CellState; memory: tf.Tensor[] };

/** Goes through sequences step by step, and gives a head one row to read at each. */
export class Decoder {
  /** The width of the rows that {@link step} gives: the state, the context and the input. */
  readonly size: number;
  private readonly firstState: Dense;
  private readonly cell: RecurrentCell;
  private readonly attention?: Attention;

  constructor(weights: Weights, shape: DecoderShape, encoderSize: number, inputSize: number) {
    this.firstState = weights.affine(encoderSize, shape.hiddenSize);
    this.cell = recurrentCell(weights, shape.cell, encoderSize + inputSize, shape.hiddenSize);
    if (shape.attention) this.attention = new Attention(weights, encoderSize, shape.hiddenSize);
    this.size = shape.hiddenSize + encoderSize + inputSize;
  }

  start({ states, summary }: Encoding): DecoderState {
    const recurrent = this.cell.start(tf.tanh(this.firstState(summary)));
    return { recurrent, memory: this.attention?.remember(states) ?? [summary] };
  }

  step(input: tf.Tensor, { recurrent, memory }: DecoderState): { output: tf.Tensor; state: DecoderState } {
    const context = this.attention?.context(recurrent[0], memory as Memory) ?? memory[0];
    const read = tf.concat([context, input], 1);
    const next = this.cell.step(this.cell.project(read), recurrent);
    return { output: tf.concat([next[0], read], 1), state: { recurrent: next, memory } };
  }

  /** All steps at once, when the inputs are known beforehand. Rows are in the order that the encoder takes. */
  run(inputs: tf.Tensor, encoding: Encoding): tf.Tensor {
    let state = this.start(encoding);
    const outputs = tf.split(inputs, encoding.states.length).map((input) => {
      const stepped = this.step(input, state);
      state = stepped.state;
      return stepped.output;
    });
    return tf.concat(outputs);
  }
}

/** The states of some sequences, in a new order and perhaps repeated. */
export function selectSequences({ recurrent, memory }: DecoderState, rows: readonly number[]): DecoderState {
  const picked = indices(rows);
  const pick = (tensor: tf.Tensor): tf.Tensor => tf.gather(tensor, picked);
  return { recurrent: recurrent.map(pick), memory: memory.map(pick) };
}
