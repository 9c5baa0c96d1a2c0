import type { Tuning } from '@roadweave/averaging';
import { mean } from '../figures.js';

/** One choice of constants and its score on each set. */
export interface Trial {
  tuning: Tuning;
  scores: readonly number[];
}

/** The constants that are tried. */
export const TUNINGS: readonly Tuning[] = [6, 8, 10].flatMap((reach) =>
  [1, 2, 3, 4, 6].map((straightening) => ({ reach, straightening })),
);

/** The trial with the best mean on the sets that `counts` accepts. */
export function bestTrial(trials: readonly Trial[], counts: (set: number) => boolean = () => true): Trial {
  const means = trials.map(({ scores }) => mean(scores.filter((_, set) => counts(set))));
  return trials[means.indexOf(Math.max(...means))];
}

/** Each set's score with the constants that are best on the other folds. Set `n` is in fold `n % folds`. */
export function crossValidatedScores(trials: readonly Trial[], folds: number): number[] {
  const chosen = Array.from({ length: folds }, (_, fold) => bestTrial(trials, (set) => set % folds !== fold));
  return trials[0].scores.map((_, set) => chosen[set % folds].scores[set]);
}
