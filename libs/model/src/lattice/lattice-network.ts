import * as tf from '@tensorflow/tfjs-core';
import { Decoder } from '../layers/decoder.js';
import { Embedding, type Word } from '../layers/embedding.js';
import { Encoder } from '../layers/encoder.js';
import type { Dense, Weights } from '../weights.js';

/** All that decides which weights a lattice network has. */
export interface LatticeShape {
  featureCount: number;
  /** The width to which a step's features are condensed, and that of the head's hidden layer. */
  stepSize: number;
  hiddenSize: number;
  outputCount: number;
  /** So many of the last outputs weigh rival paths, and the others scale the search's costs. Absent in format 2. */
  pathWeightCount?: number;
  /** The steps that are read at once, and that the decoder attends over. */
  windowSteps: number;
  /** 0 in a model for any map. */
  tokenCount: number;
}

/** Windows of equal length, with a row for each step: all first steps, then all second steps, and so on. */
export interface Windows {
  features: Float32Array;
  /** For each row, the tokens of its place. Only for a model that has tokens. */
  words?: readonly Word[];
}

/** Reads steps with the paper's encoder and decoder, and gives some numbers for each. Untrained, they are all 0. */
export class LatticeNetwork {
  private readonly condense: Dense;
  private readonly encoder: Encoder;
  private readonly decoder: Decoder;
  private readonly hidden: Dense;
  private readonly output: Dense;
  private readonly embedding?: Embedding;

  constructor(
    readonly weights: Weights,
    readonly shape: LatticeShape,
  ) {
    const { featureCount, stepSize, hiddenSize, outputCount, tokenCount } = shape;
    const layers = { cell: 'gru', bidirectional: true, attention: true, hiddenSize } as const;
    this.condense = weights.affine(featureCount, stepSize);
    this.encoder = new Encoder(weights, layers, stepSize);
    this.decoder = new Decoder(weights, layers, this.encoder.size, stepSize);
    this.hidden = weights.affine(this.decoder.size, stepSize);
    this.output = weights.affine(stepSize, outputCount, 0);
    // Last, and at 0, so that a model for any map carries on unchanged as the start of one with tokens.
    if (tokenCount > 0) this.embedding = new Embedding(weights, tokenCount, stepSize, 0);
  }

  /** A row of outputs for each row of the windows. */
  apply({ features, words }: Windows): tf.Tensor2D {
    const { featureCount, windowSteps } = this.shape;
    const condensed = this.condense(tf.tensor2d(features, [features.length / featureCount, featureCount]));
    const steps = tf.relu(
      this.embedding && words ? tf.add(condensed, this.embedding.embed(words)) : condensed,
    );
    const decoded = this.decoder.run(steps, this.encoder.encode(steps, windowSteps));
    return this.output(tf.relu(this.hidden(decoded)));
  }

  /** The same as plain numbers. */
  predict(windows: Windows): Float32Array {
    // Were the numbers its result, `tidy` would search each of them for tensors.
    const outputs = tf.tidy(() => this.apply(windows));
    const values = outputs.dataSync<'float32'>();
    outputs.dispose();
    return values;
  }
}
