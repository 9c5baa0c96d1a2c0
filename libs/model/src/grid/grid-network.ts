import * as tf from '@tensorflow/tfjs-core';
import { crossEntropy } from '../layers/cross-entropy.js';
import { Decoder, type DecoderShape, type DecoderState } from '../layers/decoder.js';
import { Embedding, indices, type Word } from '../layers/embedding.js';
import { Encoder, type EncoderShape, type Encoding } from '../layers/encoder.js';
import type { Weights } from '../weights.js';
import { choiceHead, everyCellHead } from './heads.js';
import { byStep, type Choice, type Example, type Source } from './sequences.js';

/** All that decides which weights a grid network has. */
export interface GridShape extends EncoderShape, DecoderShape {
  tokenCount: number;
  embeddingSize: number;
  /** Whether the softmax spans the choices at hand only, or every output. */
  mask: boolean;
  outputCount: number;
  sourceFeatureCount: number;
  choiceFeatureCount: number;
}

/** A batch's mean loss, and the share of its steps at which the right output was the likeliest. */
export type Assessment = { loss: tf.Scalar; accuracy: tf.Scalar };

type Options = readonly (readonly Choice[])[];

/** The paper's network. All sequences of a batch are equally long, so nothing is padded. */
export class GridNetwork {
  private readonly embedding: Embedding;
  private readonly encoder: Encoder;
  private readonly decoder: Decoder;
  private readonly head: (decoded: tf.Tensor, options: Options) => tf.Tensor2D;

  /** @param wordOfOutput - Spells the cell of an output. */
  constructor(
    readonly weights: Weights,
    readonly shape: GridShape,
    private readonly wordOfOutput: (output: number) => Word,
  ) {
    const { embeddingSize, hiddenSize, sourceFeatureCount, choiceFeatureCount } = shape;
    const descriptionSize = embeddingSize + choiceFeatureCount;
    this.embedding = new Embedding(weights, shape.tokenCount, embeddingSize);
    this.encoder = new Encoder(weights, shape, embeddingSize + sourceFeatureCount);
    this.decoder = new Decoder(weights, shape, this.encoder.size, descriptionSize);
    if (shape.mask) {
      const head = choiceHead(weights, { decoder: this.decoder.size, hidden: hiddenSize }, descriptionSize);
      this.head = (decoded, options) =>
        head(
          decoded,
          this.describe(options.flat()),
          options.map(({ length }) => length),
        );
    } else {
      this.head = everyCellHead(
        weights,
        { decoder: this.decoder.size, hidden: hiddenSize },
        shape.outputCount,
      );
    }
  }

  /** Teacher forcing: the decoder is told the right output of each step before the next. */
  assess(examples: readonly Example[]): Assessment {
    const truth = byStep(examples.map((example) => example.truth));
    const previous = byStep(examples.map((example) => [undefined, ...example.truth.slice(0, -1)]));
    const options = previous.map((choice, row) => (choice ? choice.next : (examples[row].first ?? [])));
    const logits = this.head(this.decoder.run(this.describe(previous), this.encode(examples)), options);
    const targets = truth.map((choice, row) =>
      this.shape.mask ? options[row].indexOf(choice) : choice.output,
    );
    const hits = tf.equal(tf.argMax(logits, 1), indices(targets));
    return { loss: crossEntropy(logits, targets), accuracy: tf.mean(tf.cast(hits, 'float32')) };
  }

  start(sources: readonly Source[]): DecoderState {
    return this.decoder.start(this.encode(sources));
  }

  /** One step of a search. With the mask, the logits are those of the options; without, of every output. */
  step(
    state: DecoderState,
    previous: readonly (Choice | undefined)[],
    options: Options,
  ): { state: DecoderState; logits: tf.Tensor2D } {
    const stepped = this.decoder.step(this.describe(previous), state);
    return { state: stepped.state, logits: this.head(stepped.output, options) };
  }

  private encode(sources: readonly Source[]): Encoding {
    const words = byStep(sources.map((source) => source.words));
    const features = byStep(sources.map((source) => source.features));
    return this.encoder.encode(
      this.rowsOf(words, features, this.shape.sourceFeatureCount),
      sources[0].words.length,
    );
  }

  /** Before the first step there is no choice, and its row is zero. */
  private describe(choices: readonly (Choice | undefined)[]): tf.Tensor {
    const words = choices.map((choice) => (choice ? this.wordOfOutput(choice.output) : []));
    return this.rowsOf(
      words,
      choices.map((choice) => choice?.features ?? []),
      this.shape.choiceFeatureCount,
    );
  }

  private rowsOf(words: readonly Word[], features: readonly (readonly number[])[], width: number): tf.Tensor {
    const embedded = this.embedding.embed(words);
    if (width === 0) return embedded;
    const values = new Float32Array(features.length * width);
    features.forEach((row, at) => values.set(row, at * width));
    return tf.concat([embedded, tf.tensor2d(values, [features.length, width])], 1);
  }
}
