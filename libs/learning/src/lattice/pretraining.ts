import { Matcher } from '@roadweave/matcher';
import type { RoadGraph } from '@roadweave/roadgraph';
import { Random } from '@roadweave/simulate';
import { fitConfidence } from '../fit-confidence.js';
import type { LatticeModel } from './lattice-model.js';
import { drawMixed, type RecordedDrives } from './recorded-drives.js';
import { TrainingDrives, generatedAreas, areaOf } from './training-drives.js';
import { exampleMaker, type TrainingExample, trainLattice } from './training.js';

/** How the shipped model and the confidence are made. */
export const PRETRAINING = { seed: 1, batchCount: 1500, learningRate: 0.004, confidenceDrives: 12_000 };

/** Journeys on some networks and in generated towns. */
export function pretrainingDrives(graphs: readonly RoadGraph[]): TrainingDrives {
  const { seed } = PRETRAINING;
  return new TrainingDrives([...graphs.map(areaOf), ...generatedAreas(seed)], seed);
}

/** Real trips alone would teach the ways of one city's taxis. */
const RECORDED_SHARE = 0.9;

/** Trains a model for any map. Yields the share done. */
export function pretrain(
  model: LatticeModel,
  drives: TrainingDrives,
  recorded: readonly RecordedDrives[] = [],
  batchCount = PRETRAINING.batchCount,
  seed = PRETRAINING.seed,
): Generator<number> {
  const random = new Random(seed);
  const maps = [...drives.maps, ...recorded.map(({ map }) => map)];
  const makers = maps.map((map) => exampleMaker(map, model));
  const drawExamples = (): TrainingExample[] => {
    const { map, trace, route } = drawMixed(drives, recorded, RECORDED_SHARE, random);
    return makers[maps.indexOf(map)](trace, route);
  };
  return trainLattice(model, drawExamples, { batchCount, learningRate: PRETRAINING.learningRate });
}

/** The coefficients of the confidence, for each method. */
export function fitConfidences(
  drives: TrainingDrives,
  recorded: readonly RecordedDrives[],
  model: LatticeModel,
): Record<'hmm' | 'seq2seq', Record<string, number>> {
  const fit = (matcherOn: (map: RoadGraph) => Matcher): Record<string, number> =>
    fitConfidence(drives, matcherOn, PRETRAINING.confidenceDrives, PRETRAINING.seed + 1, recorded);
  return { hmm: fit((map) => new Matcher(map)), seq2seq: fit((map) => model.matcherOn(map)) };
}
