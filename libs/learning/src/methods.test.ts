import { expect, it } from '@jest/globals';
import { buildGraph } from '@roadweave/roadgraph';
import { chooseModel } from './methods.js';

const networkFor = (profile) => ({
  graph: buildGraph([{ id: 'line', tags: {}, lonLats: Float64Array.of(8, 50, 8.01, 50) }], { profile }),
});

it.each([
  ['car', 'lattice'],
  ['foot', 'lattice'],
  ['rail', undefined],
])('gives seq2seq on a %s network the model: %s', async (profile, head) => {
  const model = await chooseModel({ method: 'seq2seq' }, networkFor(profile));

  expect(model?.description.head).toBe(head);
});
