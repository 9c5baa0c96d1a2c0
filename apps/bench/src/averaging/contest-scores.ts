import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { explainFileError } from '@roadweave/formats';
import { hcSim } from '@roadweave/hcsim';
import { type ContestSet, scoresOf } from './contest.js';
import { bestTrial, crossValidatedScores, TUNINGS } from './cross-validation.js';
import { mean, section, standardError } from '../figures.js';

const FOLDS = 5;

/** One entrant's lines, with the scores in percent that the contest's server gave them where they are known. */
interface OfficialScores {
  overall: number;
  sets: { set: number; score: number | null; predicted: number[][] }[];
}

/** The three methods, and the robust one with constants that were chosen without the sets they are scored on. */
export function compareMethods(sets: readonly ContestSet[]): string {
  const trials = TUNINGS.map((tuning) => ({ tuning, scores: scoresOf(sets, { tuning }) }));
  const napoco = scoresOf(sets, { method: 'napoco' });
  const row = (name: string, scores: readonly number[]): string[] => {
    const leads = scores.map((score, set) => score - napoco[set]);
    return [name, mean(scores).toFixed(4), `${mean(leads).toFixed(4)} ± ${standardError(leads).toFixed(4)}`];
  };
  const best = bestTrial(trials);
  return section('Methods', [
    ['Method', 'HC-SIM', 'Lead over NaPoCo ± standard error'],
    row('robust, five-fold cross-validated', crossValidatedScores(trials, FOLDS)),
    row('robust, as shipped', scoresOf(sets, {})),
    row(
      `robust, best on all sets (reach ${best.tuning.reach}, straightening ${best.tuning.straightening})`,
      best.scores,
    ),
    row('napoco', napoco),
    row('medoid', scoresOf(sets, { method: 'medoid' })),
  ]);
}

/** Our HC-SIM beside the server's, from `official-scores.json`. */
export async function compareWithServer(sets: readonly ContestSet[], folder: string): Promise<string> {
  const file = join(folder, 'official-scores.json');
  const text = await readFile(file, 'utf8').catch((error) => Promise.reject(explainFileError(error, file)));
  const official: OfficialScores = JSON.parse(text);
  const entries = official.sets.map(({ set, score, predicted }) => ({
    set,
    score,
    ours: 100 * hcSim(Float64Array.from(predicted.flat()), sets[set].truth),
  }));
  const known = entries.filter(({ score }) => score !== null);
  const equal = known.filter(({ score, ours }) => Math.round(ours) === score);
  return section(`HC-SIM in percent: equal to the server's on ${equal.length} of ${known.length} sets`, [
    ['Set', 'Server', 'Ours'],
    ...known.map(({ set, score, ours }) => [String(set), String(score), ours.toFixed(1)]),
    ['all', String(official.overall), mean(entries.map(({ ours }) => ours)).toFixed(2)],
  ]);
}
