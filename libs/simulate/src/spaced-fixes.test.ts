import { expect, it } from '@jest/globals';
import { norm } from '@roadweave/geom';
import { buildGraph, linkOf, Probe } from '@roadweave/roadgraph';
import { Random } from './random.js';
import { driveSpacedFixes } from './spaced-fixes.js';
import { generateTown } from './town.js';

it('takes each fix on the legal edge that it names', () => {
  const graph = buildGraph(generateTown({ blocks: 5 }));
  const probe = new Probe(graph);
  const options = { count: 20, spacingMetres: 60, sigmaMetres: 0 };

  const fixes = [1, 2, 3, 4, 5].flatMap((seed) => driveSpacedFixes(graph, options, new Random(seed)));

  expect(new Set(fixes.map(({ edge }) => edge)).size).toBeGreaterThan(20);
  for (const { lon, lat, edge } of fixes) {
    probe.moveTo(lon, lat);
    probe.projectOnto(linkOf(edge));
    expect(norm(probe.eastMetres, probe.northMetres)).toBeLessThan(0.05);
    expect(graph.isLegal(edge)).toBe(true);
  }
});
