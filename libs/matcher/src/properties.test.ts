import { expect, it } from '@jest/globals';
import { STATUS_CODE } from '@roadweave/core';
import fc from 'fast-check';
import { drive, type Fix, grid, noisy, outline, pointsOf, scene, START_TIME } from './testing/scene.js';

const BLOCKS = 4;
const BLOCK_METRES = 150;
const STREETS = Object.entries(grid(BLOCKS, BLOCK_METRES));
const LINES = new Map(STREETS.map(([id, line]) => [id, pointsOf(line)]));
const SEEDED = { seed: 1, numRuns: 80 };

/** For each street `no`, `yes` or `-1` as its one-way tag, or that it is missing. */
const towns = fc.array(fc.constantFrom('no', 'no', 'no', 'yes', '-1', 'missing'), {
  minLength: STREETS.length,
  maxLength: STREETS.length,
});

/** Drives from junction to junction with no regard for the map, and some fixes that are lost or far out. */
const drives = fc
  .record({
    turns: fc.array(fc.constantFrom([1, 0], [0, 1], [-1, 0], [0, -1]), { minLength: 2, maxLength: 10 }),
    periodSeconds: fc.constantFrom(1, 5, 20),
    seed: fc.nat(1000),
    faults: fc.array(fc.tuple(fc.nat(), fc.constantFrom(NaN, 80, 5000)), { maxLength: 3 }),
  })
  .map(({ turns, periodSeconds, seed, faults }) => {
    const at = [2, 2];
    const junctions = [[0, 0], ...turns].map((turn) =>
      turn.map((step, axis) => BLOCK_METRES * (at[axis] += step)),
    );
    const fixes = noisy(drive(junctions.join(' '), { periodSeconds }), seed);
    for (const [index, metres] of faults) fixes[index % fixes.length].at[0] += metres;
    return fixes;
  });

it('gives routes that are connected and legal or flagged, and accounts for every fix', () => {
  fc.assert(
    fc.property(towns, drives, (town, fixes) => {
      const oneways = new Map(STREETS.map(([id], index) => [id, town[index]]));
      const present = STREETS.filter(([id]) => oneways.get(id) !== 'missing');
      const { match } = scene(
        Object.fromEntries(present.map(([id, line]) => [id, [line, { oneway: oneways.get(id) }]])),
      );

      const {
        parts,
        statuses,
        traversals = [],
        fixes: snapped,
      } = match(fixes, { traversals: true, fixes: true });

      for (const { part, flags, roads } of parts.filter(({ kind }) => kind === 'road')) {
        const driven = traversals.filter((traversal) => traversal.part === part);
        const ends = driven.map(({ road, direction }) => {
          const line = LINES.get(road) ?? [];
          const barred = direction === 'forward' ? '-1' : 'yes';
          if (oneways.get(road) === barred) expect(flags).toContain('wrong-way');
          return direction === 'forward' ? line : line.toReversed();
        });
        ends.slice(1).forEach(([entry], before) => {
          if (driven[before].road === driven[before + 1].road) expect(flags).toContain('u-turn');
          else expect(entry).toEqual(ends[before][1]);
        });
        expect(new Set(roads)).toEqual(new Set(driven.map(({ road }) => road)));
      }
      expect(statuses).toHaveLength(fixes.length);
      fixes.forEach(({ at }, fix) => {
        expect(statuses[fix] === STATUS_CODE.invalid).toBe(Number.isNaN(at[0]));
        if (statuses[fix] === STATUS_CODE.matched) {
          expect(parts[snapped?.parts[fix] ?? -1].roads).toContain(snapped?.roads[fix]);
        }
      });
    }),
    SEEDED,
  );
});

const shuffled = (fixes: Fix[]) => fc.shuffledSubarray(fixes, { minLength: fixes.length });
const { match } = scene(Object.fromEntries(STREETS));

it('gives the same route for shuffled fixes as for sorted ones', () => {
  fc.assert(
    fc.property(fc.nat(1000), fc.constantFrom(1, 5, 15), fc.gen(), (seed, periodSeconds, draw) => {
      const fixes = noisy(drive('20,0 300,0 300,300 150,300 150,150 580,150', { periodSeconds }), seed);

      expect(match(draw(shuffled, fixes)).parts).toEqual(match(fixes).parts);
      expect(match(fixes.toReversed()).parts).toEqual(match(fixes).parts);
    }),
    { ...SEEDED, numRuns: 30 },
  );
});

it('finds the order within each minute where times are cut to the minute', () => {
  fc.assert(
    fc.property(fc.nat(1000), fc.constantFrom(1, 4, 10), fc.gen(), (seed, periodSeconds, draw) => {
      const fixes = noisy(drive('40,0 600,0 600,300 150,300 150,600 560,600', { periodSeconds }), seed).map(
        (fix) => ({
          ...fix,
          time: fix.time - ((fix.time - START_TIME + seed) % 60),
        }),
      );
      const mixed = draw(shuffled, fixes);
      const byTime = (a: Fix, b: Fix) => a.time - b.time;

      const route = outline(match(fixes));

      expect(outline(match(mixed))).toBe(route);
      expect(outline(match(mixed.toSorted(byTime)))).toBe(route);
      expect(outline(match(fixes.toSorted((a, b) => byTime(b, a))))).toBe(route);
    }),
    { ...SEEDED, numRuns: 30 },
  );
});
