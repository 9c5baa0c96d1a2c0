import fs from 'node:fs';
import { expect, it, jest } from '@jest/globals';
import { InputError } from '@roadweave/core';
import * as tf from '@tensorflow/tfjs-core';
import { useBackend } from './use-backend.js';

jest.mock(
  '@tensorflow/tfjs-node-gpu',
  () => {
    throw new Error('no addon\nand much advice');
  },
  { virtual: true },
);
jest.mock('webgpu', () => ({ create: () => ({ requestAdapter: async () => null }) }), { virtual: true });

it('falls back on wasm if the native backend does not load', async () => {
  expect(await useBackend('auto')).toBe('wasm');
  expect(tf.getBackend()).toBe('roadweave-wasm');
});

it.each([
  [true, ['the native backend is not available (no addon); wasm runs everywhere']],
  [false, []],
])('says why it passes over the native backend, if that is installed: %s', async (isInstalled, expected) => {
  const exists = jest.spyOn(fs, 'existsSync').mockReturnValue(isInstalled);
  const warnings = [];

  await useBackend('auto', (message) => warnings.push(message));
  exists.mockRestore();

  expect(warnings).toEqual(expected);
});

it.each([
  ['native', 'no addon'],
  ['webgpu', 'no graphics adapter was found'],
] as const)('says why %s is missing when it is asked for', async (name, cause) => {
  await expect(useBackend(name)).rejects.toStrictEqual(
    new InputError(`the ${name} backend is not available (${cause}); wasm runs everywhere`),
  );
});

it('multiplies transposed matrices on wasm', async () => {
  await useBackend('wasm');
  const [a, b] = [tf.tensor2d([1, 2, 3, 4, 5, 6], [3, 2]), tf.tensor2d([1, 0, -1], [1, 3])];

  expect(tf.matMul(a, b, true, true).arraySync()).toEqual([[1 - 5], [2 - 6]]);
});

it('gives the hyperbolic tangent on wasm, also far from 0', async () => {
  await useBackend('wasm');
  const values = [-1e6, -3, -0.01, 0, 0.5, 40];

  expect([...tf.tanh(values).dataSync()]).toEqual(values.map((value) => expect.closeTo(Math.tanh(value), 6)));
});

it('splits columns and rows on wasm', async () => {
  await useBackend('wasm');
  const split = (sizes, axis) =>
    tf.split(tf.tensor2d([1, 2, 3, 4, 5, 6], [2, 3]), sizes, axis).map((part) => [...part.dataSync()]);

  expect(split([2, 1], 1)).toEqual([
    [1, 2, 4, 5],
    [3, 6],
  ]);
  expect(split(2, 0)).toEqual([
    [1, 2, 3],
    [4, 5, 6],
  ]);
});
