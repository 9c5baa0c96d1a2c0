import type { AveragingOptions } from '@roadweave/averaging';
import { douglasPeucker } from '@roadweave/geom';
import { averagePicture, type LinePlot, linePlot } from '@roadweave/viewer';
import { averageOf, type ContestSet, scoresOf } from './contest.js';
import { mean, section } from '../figures.js';

/** An experiment's table, and its plots as SVG by name. */
export interface Experiment {
  table: string;
  plots: Record<string, string>;
}

/** The sets that the paper looks at one by one. */
const EXAMPLES = [9, 14, 20, 49, 95];

const STEPS: readonly [string, AveragingOptions][] = [
  ['bare', { method: 'napoco', epsilon: 0, reverse: false }],
  ['+ reversal', { method: 'napoco', epsilon: 0 }],
  ['+ ε 0.15', { method: 'napoco' }],
  ['+ alignment', { method: 'napoco', align: true }],
  ['robust', {}],
];

const EPSILONS = Array.from({ length: 41 }, (_, hundredths) => hundredths / 100);
const EPSILON_AXIS = { label: 'Douglas-Peucker ε', ticks: [0, 0.1, 0.2, 0.3, 0.4] };
const SCORE_AXIS = { label: 'HC-SIM', ticks: [0, 0.2, 0.4, 0.6, 0.8, 1] };

/** NaPoCo's steps added one by one. */
export function ablation(sets: readonly ContestSet[]): Experiment {
  const scores = STEPS.map(([, options]) => scoresOf(sets, options));
  const series = [{ label: 'all', ys: scores.map(mean) }, ...exampleSeries(scores)];
  const names = STEPS.map(([name]) => name);
  const xs = names.map((_, step) => step);
  return {
    table: section('Ablation', [
      ['Step', ...series.map(({ label }) => label)],
      ...names.map((name, step) => [name, ...series.map(({ ys }) => ys[step].toFixed(4))]),
    ]),
    plots: {
      ablation: linePlot({ x: { label: 'Step', ticks: xs, tickLabels: names }, y: SCORE_AXIS, xs, series }),
    },
  };
}

/** NaPoCo's score, and the points that a pass keeps, as epsilon grows. */
export function epsilonSweep(sets: readonly ContestSet[]): Experiment {
  const scores = EPSILONS.map((epsilon) => scoresOf(sets, { method: 'napoco', epsilon }));
  const passes = sets.flatMap((set) => set.passes);
  const points = EPSILONS.map((epsilon) =>
    mean(passes.map((pass) => (epsilon > 0 ? douglasPeucker(pass, epsilon) : pass).length / 2)),
  );
  const means = scores.map(mean);
  const plot = (y: LinePlot['y'], series: LinePlot['series']): string =>
    linePlot({ x: EPSILON_AXIS, y, xs: EPSILONS, series });
  return {
    table: section('Epsilon', [
      ['ε', 'HC-SIM', 'Points a pass'],
      ...EPSILONS.map((epsilon, at) => [epsilon.toFixed(2), means[at].toFixed(4), points[at].toFixed(2)]),
    ]),
    plots: {
      epsilon: plot({ label: 'HC-SIM', ticks: [0.64, 0.65, 0.66, 0.67, 0.68] }, [
        { label: 'all sets', ys: means },
      ]),
      'epsilon-points': plot({ label: 'Points a pass', ticks: [0, 2, 4, 6, 8, 10, 12] }, [
        { label: 'all sets', ys: points },
      ]),
      'epsilon-examples': plot(SCORE_AXIS, exampleSeries(scores)),
    },
  };
}

/** The example sets, by NaPoCo above and by the robust method below, as SVG. */
export function examplesPicture(sets: readonly ContestSet[]): string {
  const panels = (['napoco', 'robust'] as const).flatMap((method) =>
    EXAMPLES.map((set) => {
      const { line, rejected } = averageOf(sets[set], { method });
      const passes = sets[set].passes.map((points, index) => ({
        id: String(index),
        line: points,
        rejected: rejected.some(({ pass }) => pass === index),
      }));
      return { title: `set ${set}, ${method}`, passes, line, truth: sets[set].truth };
    }),
  );
  return averagePicture(panels, { columns: EXAMPLES.length, panelPixels: 200 });
}

function exampleSeries(scores: readonly number[][]): LinePlot['series'] {
  return EXAMPLES.map((set) => ({ label: `set ${set}`, ys: scores.map((ofSets) => ofSets[set]) }));
}
