import * as tf from '@tensorflow/tfjs-core';

/** A trainable linear map, from rows to rows. */
export type Dense = (rows: tf.Tensor) => tf.Tensor2D;

/** Makes and owns a network's variables. Their order identifies them in a saved model. */
export class Weights {
  readonly variables: tf.Variable[] = [];

  /** @param saved - What {@link read} gave for the same network. What it lacks is drawn from the seed. */
  constructor(
    private readonly seed: number,
    private readonly saved?: readonly Float32Array[],
  ) {}

  /** A variable that starts evenly spread between `-spread` and `spread`. */
  variable(shape: number[], spread: number): tf.Variable {
    const index = this.variables.length;
    const variable = tf.tidy(() =>
      tf.variable(
        this.saved?.[index]
          ? tf.tensor(this.saved[index], shape)
          : tf.randomUniform(shape, -spread, spread, 'float32', 1000 * this.seed + index + 1),
      ),
    );
    this.variables.push(variable);
    return variable;
  }

  /** A map without a bias. By default it starts as Glorot and Bengio advise. */
  linear(inputSize: number, outputSize: number, spread = Math.sqrt(6 / (inputSize + outputSize))): Dense {
    const matrix = this.variable([inputSize, outputSize], spread);
    return (rows) => tf.matMul(rows, matrix);
  }

  affine(inputSize: number, outputSize: number, spread?: number): Dense {
    const linear = this.linear(inputSize, outputSize, spread);
    const bias = this.variable([outputSize], 0);
    return (rows) => tf.add(linear(rows), bias);
  }

  read(): Promise<Float32Array[]> {
    return Promise.all(this.variables.map((variable) => variable.data<'float32'>()));
  }

  dispose(): void {
    for (const variable of this.variables) variable.dispose();
  }
}
