import { PathCorpus } from '@roadweave/simulate';
import { CellTokenizer, type Dictionaries } from '@roadweave/tokenizer';
import type { GridSettings } from './settings.js';

/** The merges are trained on this many fixes for each token wanted, within limits. */
const MERGE_FIXES = { perToken: 10, least: 100_000, most: 3_000_000 };
const MERGE_BATCH = 128;
/** So many that a validation never sees a draw twice. */
const VALIDATION_DRAWS = 10_000_000;

export const trainingPathCount = ({ pathCount, validationShare }: GridSettings): number =>
  Math.ceil(pathCount * (1 - validationShare));

export function trainingCorpus({ points, pointsMetres }: Dictionaries, settings: GridSettings): PathCorpus {
  const pathCount = trainingPathCount(settings);
  return new PathCorpus(points.successors, pointsMetres, { ...settings, side: 'training', pathCount });
}

/** It does not depend on the number of training paths or on their expansion, so such runs can be compared. */
export function validationCorpus({ points, pointsMetres }: Dictionaries, settings: GridSettings): PathCorpus {
  const size = { pathCount: VALIDATION_DRAWS, expansion: 1 };
  return new PathCorpus(points.successors, pointsMetres, { ...settings, ...size, side: 'validation' });
}

/** Trains the merges on the cells of the first noisy training paths. */
export function trainTokenizer(dictionaries: Dictionaries, settings: GridSettings): CellTokenizer {
  const { gridSize, compression } = settings;
  const { perToken, least, most } = MERGE_FIXES;
  const fixCount = Math.min(most, Math.max(least, perToken * compression * gridSize ** 2));
  const corpus = trainingCorpus(dictionaries, settings);
  const cells: number[] = [];
  for (let batch = 0; cells.length < fixCount; batch++) {
    for (const { fixesMetres } of corpus.batch(batch, MERGE_BATCH)) {
      for (let at = 0; at < fixesMetres.length; at += 2) {
        cells.push(dictionaries.grid.cellAt(fixesMetres[at], fixesMetres[at + 1]));
      }
    }
  }
  return CellTokenizer.train(cells, gridSize, compression);
}
