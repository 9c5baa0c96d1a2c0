import { average, AVERAGING_METHODS } from '@roadweave/averaging';
import { median } from '@roadweave/geom';
import { averageOf, type ContestSet } from './contest.js';
import { faultyPasses } from './curved-roads.js';
import { section } from '../figures.js';

const PASS_COUNTS = [100, 1000, 10_000];
const WARM_UP_RUNS = 2;
const TIMED_RUNS = 5;

/** The time that each method takes for all the contest's sets, and for one set as it grows. */
export function averagingSpeed(sets: readonly ContestSet[]): string {
  const contest = AVERAGING_METHODS.map((method) =>
    milliseconds(() => sets.map((set) => averageOf(set, { method }))),
  );
  const growing = PASS_COUNTS.map((count) => {
    const passes = faultyPasses(count);
    return [
      `One set of ${count} passes`,
      ...AVERAGING_METHODS.map((method) => milliseconds(() => average(passes, { method }))),
    ];
  });
  return section('Milliseconds, once warm', [
    ['Input', ...AVERAGING_METHODS],
    [`All ${sets.length} contest sets`, ...contest],
    ...growing,
  ]);
}

function milliseconds(work: () => unknown): string {
  const times = Array.from({ length: WARM_UP_RUNS + TIMED_RUNS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return median(times.slice(WARM_UP_RUNS)).toFixed(1);
}
