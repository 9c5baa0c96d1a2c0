import { expect, it } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { useBackend } from './backends/use-backend.js';
import { Optimiser } from './optimiser.js';
import { Weights } from './weights.js';

async function descend(stepCount, saved) {
  const weights = new Weights(1, saved?.weights);
  const variable = weights.variable([50], 1);
  const optimiser = new Optimiser(weights);
  if (saved) await optimiser.restore(saved.optimiser);
  for (let step = 0; step < stepCount; step++) {
    optimiser.descend(() => tf.sum(tf.mul(variable, variable)), 0.01);
  }
  return { weights: await weights.read(), optimiser: await optimiser.read() };
}

it.each([10, 45, 95])('goes on to the last bit when it is restored after %i steps', async (stepCount) => {
  await useBackend('wasm');

  expect(await descend(100 - stepCount, await descend(stepCount))).toEqual(await descend(100));
});
