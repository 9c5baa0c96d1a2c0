import { expect, it } from '@jest/globals';
import { buildGraph } from './build-graph.js';
import { Strokes } from './strokes.js';

const DEGREES_PER_METRE = 1 / 111_195;
const graph = buildGraph(
  Object.entries({
    west: [0, 0, 300, 0],
    east: [300, 0, 700, 40],
    side: [300, 0, 300, 200],
    ring: [0, 500, 100, 500, 100, 600, 0, 600, 0, 500],
  }).map(([id, metres]) => ({ id, tags: {}, lonLats: metres.map((own) => own * DEGREES_PER_METRE) })),
);
const edgeOf = (id) =>
  [...graph.arrays.edgeHead.keys()].find((edge) => graph.roadId(graph.roadOf(edge)) === id);

it('joins roads that go straight on through a junction, and not those that turn off', () => {
  const strokes = new Strokes(graph);

  expect(
    ['west', 'east', 'side', 'ring'].map((id) => Math.round(strokes.metresOf(edgeOf(id)) / 100)),
  ).toEqual([7, 7, 2, 4]);
  expect(strokes.onwardFrom(edgeOf('side') ^ 1)).toBe(-1);
});
