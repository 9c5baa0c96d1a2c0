import * as tf from '@tensorflow/tfjs-core';
import type { Weights } from './weights.js';

/** Adam's count of steps, then its two moments for each variable. */
export type OptimiserState = Float32Array[];

/** Adam, with a learning rate that can change from step to step. */
export class Optimiser extends tf.AdamOptimizer {
  constructor(private readonly weights: Weights) {
    super(0, 0.9, 0.999, 1e-8);
  }

  /** Takes one step down a loss, and gives the loss before it. */
  descend(lossOf: () => tf.Scalar, learningRate: number): tf.Scalar {
    this.learningRate = learningRate;
    return tf.tidy(() => {
      const { value, grads } = tf.variableGrads(lossOf, this.weights.variables);
      this.applyGradients(this.weights.variables.map(({ name }) => ({ name, tensor: grads[name] })));
      return value;
    });
  }

  async read(): Promise<OptimiserState> {
    const [steps, ...moments] = await this.getWeights();
    steps.tensor.dispose();
    const values = await Promise.all(moments.map(({ tensor }) => tensor.data<'float32'>()));
    return [Float32Array.of(this.iterations), ...values];
  }

  async restore([steps, ...moments]: OptimiserState): Promise<void> {
    const { variables } = this.weights;
    const tensors = [
      tf.scalar(0, 'int32'),
      ...moments.map((values, at) => tf.tensor(values, variables[at % variables.length].shape)),
    ];
    await this.setWeights(tensors.map((tensor, at) => ({ name: String(at), tensor })));
    tf.dispose(tensors);
    // Given the count, Adam would raise its decay rates to that power, which rounds otherwise than the steps did.
    for (let step = 0; step < steps[0]; step++) this.applyGradients([]);
  }
}
