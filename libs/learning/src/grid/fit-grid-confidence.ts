import type { RoadGraph } from '@roadweave/roadgraph';
import { fitConfidence } from '../fit-confidence.js';
import type { RecordedDrives } from '../lattice/recorded-drives.js';
import type { TrainingDrives } from '../lattice/training-drives.js';
import { GridMatcher } from './grid-matcher.js';
import type { GridModel } from './grid-model.js';
import { planNewRun } from './plan-run.js';
import { Training } from './training.js';
import { untrainedGridModel } from './untrained-model.js';

/** About 150 steps. */
const SHORT_RUN = { pathCount: 7500, expansion: 1, epochs: 1 };
const DRIVES = { count: 4000, seed: 2 };

/** Trains a grid model for each map of some drives, and fits one set of coefficients to the steps of all. */
export async function fitGridConfidence(
  drives: TrainingDrives,
  recorded: readonly RecordedDrives[],
): Promise<Record<string, number>> {
  const { settings, budget } = planNewRun(SHORT_RUN);
  const models = new Map<RoadGraph, GridModel>();
  for (const map of [...drives.maps, ...recorded.map(({ map }) => map)]) {
    const model = untrainedGridModel(map, 'calibration', settings);
    const training = new Training(model, { budget, steps: 0, seconds: 0, curve: [] });
    while (training.shareDone < 1) await training.step();
    training.dispose();
    models.set(map, model);
  }
  const matcherOn = (map: RoadGraph): GridMatcher => new GridMatcher(models.get(map) as GridModel);
  const coefficients = fitConfidence(drives, matcherOn, DRIVES.count, DRIVES.seed, recorded);
  for (const model of models.values()) model.dispose();
  return coefficients;
}
