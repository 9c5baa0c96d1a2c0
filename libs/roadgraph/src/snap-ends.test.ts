import { LocalProjection } from '@roadweave/geom';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { buildGraph } from './build-graph.js';
import { connectedPieces, crossings, nearMisses } from './network-faults.js';

const frame = new LocalProjection(8, 50);

/** Each line is `x0, y0, x1, y1, ...` in metres, and is named by its index. */
const graphOf = (lines: number[][], snapMetres?: number) =>
  buildGraph(
    lines.map((line, index) => ({ id: String(index), tags: {}, lonLats: frame.toDegrees(line) })),
    { snapMetres },
  );
const pieceMetres = (lines: number[][], snapMetres?: number) =>
  connectedPieces(graphOf(lines, snapMetres)).map(Math.round);
const STREET = [0, 0, 100, 0];

it.each([
  ['two ends', [STREET, [101, 0, 200, 0]], 200],
  ['a side road that stops short', [STREET, [50, 1, 50, 80]], 180],
  ['a side road that overshoots', [STREET, [50, -1, 50, 80]], 180],
  ['an end beside a junction', [STREET, [100, 0, 200, 0], [100.5, 1, 100, 80]], 280],
  ['two side roads that face each other', [STREET, [50, 0.5, 50, 80], [50, -0.5, 50, -20]], 200],
])('joins %s', (_, lines, metres) => {
  expect(pieceMetres(lines).length).toBeGreaterThan(1);
  expect([...nearMisses(graphOf(lines), 2)]).not.toEqual([]);

  expect(pieceMetres(lines, 2)).toEqual([metres]);
  expect([...nearMisses(graphOf(lines, 2), 2)]).toEqual([]);
});

it.each([
  ['a wider gap', [STREET, [103, 0, 200, 0]], [100, 97]],
  ['a bridge', [STREET, [50, -40, 50, 40]], [100, 80]],
  ['a stub that is shorter than the reach', [STREET, [100, 0, 100, 1]], [101]],
])('leaves %s as it is', (_, lines, metres) => {
  expect(pieceMetres(lines, 2)).toEqual(metres);
  expect([...nearMisses(graphOf(lines), 2)]).toEqual([]);
});

it('makes one piece of a grid whose every line was drawn a little off', () => {
  const lines = [0, 100, 200].flatMap((across) =>
    [0, 100].flatMap((from) => [
      [from, across, from + 100, across],
      [across, from, across, from + 100],
    ]),
  );
  const slips = fc.array(fc.integer({ min: -70, max: 70 }), {
    minLength: 4 * lines.length,
    maxLength: 4 * lines.length,
  });
  fc.assert(
    fc.property(slips, (centimetres) => {
      const graph = graphOf(
        lines.map((line, road) => line.map((metres, at) => metres + centimetres[4 * road + at] / 100)),
        2,
      );

      expect(connectedPieces(graph)).toHaveLength(1);
      expect(graph.edgeCount).toBe(2 * lines.length);
    }),
    { seed: 1, numRuns: 50 },
  );
});

it('finds where roads cross without a vertex, and not where they meet', () => {
  const found = [...crossings(graphOf([STREET, [30, -40, 30, 40], [100, -40, 100, 0, 100, 40]]))];

  expect(found).toMatchObject([{ lon: expect.closeTo(frame.lon(30), 6), lat: expect.closeTo(50, 6) }]);
  expect(found[0].roads.toSorted()).toEqual(['0', '1']);
});
