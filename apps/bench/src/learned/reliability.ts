import type { Trace } from '@roadweave/core';
import { readRoutes, writeWhole } from '@roadweave/formats';
import { measureOverlap } from '@roadweave/matcher';
import { cutByTime, degrade, Random } from '@roadweave/simulate';
import { linePlot } from '@roadweave/viewer';
import { percent, section } from '../figures.js';
import { CELLS, methodsOn } from '../matching/accuracy.js';
import { type DataSet, tracesOf } from '../matching/data-set.js';

/** A part counts for the level whose range holds its confidence. */
const LEVELS = [
  { level: 0.7, from: 0.65, to: 0.75 },
  { level: 0.8, from: 0.75, to: 0.85 },
  { level: 0.9, from: 0.87, to: 0.93 },
  { level: 0.95, from: 0.93, to: 0.97 },
  { level: 0.99, from: 0.98, to: 1 },
];
/** A long part averages its doubts away, so traces are also matched in pieces of this length. */
const PIECE_SECONDS = 300;

interface ScoredPart {
  confidence: number;
  metres: number;
  rightMetres: number;
}

/** Matches sets in every way that `accuracy` does, and compares each part's confidence with how right it is. */
export class Reliability {
  private readonly partsByMethod = new Map<string, ScoredPart[]>();

  async add(set: DataSet): Promise<void> {
    const truth = set.truth === undefined ? new Map<string, Float64Array[]>() : await readRoutes(set.truth);
    const traces = (await tracesOf(set))
      .filter(({ id }) => truth.has(id))
      .flatMap((trace) => [trace, ...piecesOf(trace)]);
    for (const [method, matchAll] of await methodsOn(set)) {
      const parts = this.partsByMethod.get(method) ?? [];
      this.partsByMethod.set(method, parts);
      const random = new Random(1);
      for (const match of CELLS.flatMap((cell) =>
        matchAll(traces.map((trace) => degrade(trace, cell, random))),
      )) {
        for (const { confidence, lonLats } of match.parts.filter(({ kind }) => kind === 'road')) {
          const { matchedMetres, sharedMetres } = measureOverlap(truth.get(match.trace) ?? [], [lonLats]);
          parts.push({ confidence, metres: matchedMetres, rightMetres: sharedMetres });
        }
      }
    }
  }

  table(): string {
    const rows = [...this.partsByMethod.keys()].flatMap((method) =>
      this.levelsOf(method).map(({ level, count, claimed, right }) => [
        method,
        String(level),
        String(count),
        percent(claimed),
        percent(right),
      ]),
    );
    return section('Confidence', [
      ['Method', 'About', 'Parts', 'Mean confidence, %', 'Length that is right, %'],
      ...rows,
    ]);
  }

  async plot(path: string): Promise<void> {
    const xs = LEVELS.map(({ level }) => level);
    const ticks = [0.6, 0.7, 0.8, 0.9, 1];
    const series = [...this.partsByMethod.keys()].map((label) => ({
      label,
      ys: this.levelsOf(label).map(({ right }) => right),
    }));
    const axes = { x: { label: 'Confidence', ticks }, y: { label: 'Share of length that is right', ticks } };
    await writeWhole(path, linePlot({ ...axes, xs, series: [...series, { label: 'ideal', ys: xs }] }));
  }

  private levelsOf(method: string): Record<'level' | 'count' | 'claimed' | 'right', number>[] {
    return LEVELS.map(({ level, from, to }) => {
      const parts =
        this.partsByMethod.get(method)?.filter(({ confidence }) => confidence >= from && confidence <= to) ??
        [];
      const sum = (term: (part: ScoredPart) => number): number =>
        parts.reduce((total, part) => total + term(part), 0);
      const metres = sum((part) => part.metres);
      const claimed = sum((part) => part.confidence * part.metres) / metres;
      return { level, count: parts.length, claimed, right: sum((part) => part.rightMetres) / metres };
    });
  }
}

function piecesOf(trace: Trace): Trace[] {
  const pieces = cutByTime(trace, PIECE_SECONDS);
  return pieces.length > 1 ? pieces : [];
}
