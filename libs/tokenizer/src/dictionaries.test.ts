import { expect, it } from '@jest/globals';
import { LocalProjection } from '@roadweave/geom';
import { buildGraph } from '@roadweave/roadgraph';
import { Dictionaries } from './dictionaries.js';
import { Grid } from './grid.js';

function dictionariesOf(gridSize: number, lines: number[][], origin = new LocalProjection(8, 50)) {
  const roads = lines.map((line, at) => ({
    id: String(at),
    tags: { oneway: 'yes' },
    lonLats: origin.toDegrees(line),
  }));
  const dictionaries = new Dictionaries(buildGraph(roads), gridSize);
  const metres = origin.toMetres(dictionaries.points.lonLats);
  const pointAt = (east: number, north: number) =>
    [...dictionaries.cellOfPoint.keys()].findIndex(
      (at) => Math.hypot(metres[2 * at] - east, metres[2 * at + 1] - north) < 0.1,
    );
  return { dictionaries, pointAt };
}

it('numbers cells from 1 at the bottom left, row by row', () => {
  const grid = new Grid({ minX: 0, minY: 0, width: 30, height: 60 }, 3);

  expect([grid.cellAt(1, 1), grid.cellAt(29, 1), grid.cellAt(1, 21), grid.cellAt(29, 59)]).toEqual([
    1, 3, 4, 9,
  ]);
  expect([grid.contains(29, 59), grid.contains(31, 1), grid.contains(1, -1)]).toEqual([true, false, false]);
  expect(grid.cellAt(1000, -1000)).toBe(3);
});

it('shares a point between roads that meet, and leads on only the legal way', () => {
  const { dictionaries, pointAt } = dictionariesOf(10, [
    [0, 0, 50, 0, 100, 0, 200, 0],
    [100, 0, 100, 100],
  ]);
  const { count, successors } = dictionaries.points;

  expect(count).toBe(5);
  expect(successors[pointAt(50, 0)]).toEqual([pointAt(100, 0)]);
  expect(new Set(successors[pointAt(100, 0)])).toEqual(new Set([pointAt(200, 0), pointAt(100, 100)]));
  expect(successors[pointAt(200, 0)]).toEqual([]);
});

it.each([8, 179.999])('gives the cells of a road at longitude %d', (lon) => {
  // With its margins the grid is 1000 m by 400 m, so a column is 200 m wide and the road lies in the middle row.
  const { dictionaries } = dictionariesOf(
    5,
    [[0, 0, 100, 0, 300, 0, 500, 0, 600, 0]],
    new LocalProjection(lon, 50),
  );

  const cells = [...Array(dictionaries.graph.edgeCount / 2).keys()].flatMap((link) =>
    dictionaries.cellsOfLink(link),
  );

  expect(cells.slice(1, -1)).toEqual([12, 13, 14]);
});

it('reads a cell that two carriageways share as the one that the path is on', () => {
  const { dictionaries, pointAt } = dictionariesOf(5, [
    [0, 0, 300, 0, 550, 0],
    [550, 4, 300, 4, 0, 4],
  ]);
  const westwards = [pointAt(550, 4), pointAt(300, 4), pointAt(0, 4)];
  const outputs = westwards.map((point) => dictionaries.outputOfPoint[point]);

  expect(dictionaries.roadCells).toHaveLength(3);
  expect(dictionaries.pathOfOutputs(outputs)).toEqual(westwards);
  expect(dictionaries.pathOfOutputs(outputs.toReversed())).toEqual(
    [0, 300, 550].map((east) => pointAt(east, 0)),
  );
});

it('refuses a network that one flat grid cannot cover', () => {
  expect(() =>
    dictionariesOf(10, [
      [0, 0, 100, 0],
      [0, 400_000, 100, 400_000],
    ]),
  ).toThrow('spans 400 km');
});
