import { beforeAll, describe, expect, it } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { useBackend } from '../backends/use-backend.js';
import { packModel, unpackModel } from '../model-file.js';
import { RING, ringNetwork, VARIANTS, walks } from '../testing/ring.js';
import { beamSearch } from './beam-search.js';
import type { GridNetwork } from './grid-network.js';
import { evaluateExamples, GridTrainer } from './grid-trainer.js';
import type { Example } from './sequences.js';

const NUDGE = 0.003;

beforeAll(() => useBackend('wasm'));

const outputsOf = (network: GridNetwork, examples: Example[], width = 3) =>
  beamSearch(network, examples, width).map((decisions) => decisions.map(({ choice }) => choice.output));

/** Weights far from their start, where some are zero and would hide a wrong gradient. */
function scrambled(network: GridNetwork) {
  network.weights.variables.forEach((variable, at) =>
    variable.assign(tf.randomUniform(variable.shape, -0.8, 0.8, 'float32', at + 1)),
  );
  return network;
}

describe.each(VARIANTS)('the %s', (_, shape) => {
  it('has the gradients that finite differences give, for every variable', () => {
    const network = scrambled(ringNetwork({ ...shape, hiddenSize: 4, embeddingSize: 3 }));
    const examples = walks(3).filter((_, at) => at % 13 === 0);
    const lossOf = () => network.assess(examples).loss;
    const { grads } = tf.variableGrads(lossOf, network.weights.variables);

    for (const variable of network.weights.variables) {
      const [values, gradient] = [variable.dataSync().slice(), grads[variable.name].dataSync()];
      const steepest = gradient.indexOf(gradient.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a)));
      for (const index of [0, steepest]) {
        const [above, below, at] = [NUDGE, -NUDGE, 0].map((nudge) => {
          variable.assign(tf.tensor(values.with(index, values[index] + nudge), variable.shape));
          return tf.tidy(lossOf).dataSync()[0];
        });
        // A nudge to one side may cross the kink of a ReLU.
        const slopes = [above - at, at - below, (above - below) / 2].map((change) => change / NUDGE);
        const error = Math.min(...slopes.map((slope) => Math.abs(slope - gradient[index])));
        expect(error).toBeLessThan(1e-4 + 0.02 * Math.abs(gradient[index]));
      }
    }
  });

  it('learns to decode walks that it has not seen', async () => {
    const network = ringNetwork(shape);
    const trainer = new GridTrainer(network);
    const [unseen, seen] = [true, false].map((held) => walks(4).filter((_, at) => (at % 9 === 0) === held));
    const hits = () =>
      outputsOf(network, unseen).flatMap((outputs, at) =>
        outputs.filter((output, step) => output === unseen[at].truth[step].output),
      ).length /
      (4 * unseen.length);

    expect(hits()).toBeLessThan(0.5);
    for (let step = 0; step < 150; step++) await trainer.step(seen, 0.02);
    expect(hits()).toBeGreaterThan(0.9);
  });

  it('leaves no tensor behind after a step, a test or a search', async () => {
    const network = ringNetwork(shape);
    const trainer = new GridTrainer(network);
    // The first step makes Adam's moments.
    await trainer.step(walks(3), 0.01);
    const { numTensors, numDataBuffers } = tf.memory();
    const bufferCount = tf.backend().numDataIds();

    await trainer.step(walks(4), 0.01);
    await evaluateExamples(network, walks(3));
    await trainer.optimiser.read();
    outputsOf(network, walks(3));

    expect(tf.memory()).toMatchObject({ numTensors, numDataBuffers });
    expect(tf.backend().numDataIds()).toBe(bufferCount);
  });

  it('goes on from a saved file exactly as it would have', async () => {
    const network = ringNetwork(shape);
    const trainer = new GridTrainer(network);
    for (let step = 0; step < 3; step++) await trainer.step(walks(3), 0.01);
    const bytes = packModel({
      description: {},
      arrays: { weights: await network.weights.read(), adam: await trainer.optimiser.read() },
    });

    const { arrays } = unpackModel(bytes, 'saved');
    const restored = ringNetwork(shape, arrays.weights);
    const newTrainer = new GridTrainer(restored);
    await newTrainer.optimiser.restore(arrays.adam);

    expect(await evaluateExamples(restored, walks(4))).toEqual(await evaluateExamples(network, walks(4)));
    expect(outputsOf(restored, walks(4))).toEqual(outputsOf(network, walks(4)));
    for (const each of [trainer, newTrainer]) await each.step(walks(3), 0.01);
    expect((await evaluateExamples(restored, walks(4))).loss).toBeCloseTo(
      (await evaluateExamples(network, walks(4))).loss,
      5,
    );
  });
});

it('finds with a wide beam the likeliest of all sequences, where a greedy search does not', async () => {
  const network = scrambled(ringNetwork());
  const sources = walks(3)
    .slice(0, 8)
    .map((example) => ({ ...example, first: undefined }));
  const everySequence = Array.from({ length: RING ** 3 }, (_, at) =>
    [1, RING, RING ** 2].map((unit) => Math.floor(at / unit) % RING),
  );
  const likeliest = [];
  for (const source of sources) {
    const losses: number[] = [];
    for (const outputs of everySequence) {
      const truth = outputs.map((output) => ({ output, features: [], next: [] }));
      losses.push((await evaluateExamples(network, [{ ...source, truth }])).loss);
    }
    likeliest.push(everySequence[losses.indexOf(Math.min(...losses))]);
  }

  expect(outputsOf(network, sources, RING ** 2)).toEqual(likeliest);
  expect(outputsOf(network, sources, 1)).not.toEqual(likeliest);
});

it('gives each option the chance of all the sequences that pass it', async () => {
  const network = scrambled(ringNetwork({ mask: true }));
  const [source] = walks(3);
  const chances = new Map();
  for (const first of source.first) {
    for (const second of first.next) {
      for (const third of second.next) {
        const { loss } = await evaluateExamples(network, [{ ...source, truth: [first, second, third] }]);
        chances.set(second.output, Math.exp(-3 * loss) + (chances.get(second.output) ?? 0));
      }
    }
  }

  const [[, { options }]] = beamSearch(network, [source], RING);

  expect(chances.size).toBeGreaterThan(1);
  for (const [output, expected] of chances) {
    const own = options.filter(({ choice }) => choice.output === output);
    expect(own.reduce((sum, { chance }) => sum + chance, 0)).toBeCloseTo(expected, 4);
  }
});

it.each([true, false])('emits only what may follow when it is given choices (mask: %s)', (mask) => {
  const strides = outputsOf(scrambled(ringNetwork({ mask })), walks(4)).flatMap((outputs) =>
    outputs.slice(1).map((output, before) => (output - outputs[before] + RING) % RING),
  );

  expect(strides.filter((stride) => stride !== 1 && stride !== 2)).toEqual([]);
});
