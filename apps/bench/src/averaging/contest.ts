import { join } from 'node:path';
import { average, type AveragingOptions } from '@roadweave/averaging';
import { readContestSegments } from '@roadweave/formats';
import type { PlanarLine } from '@roadweave/geom';
import { hcSim } from '@roadweave/hcsim';

/** The passes over one road, and its line on the map, scaled together to the unit square. */
export interface ContestSet {
  passes: PlanarLine[];
  truth: PlanarLine;
}

/** Reads `ground_truth.txt`, and `training_data/N.txt` for each of its lines. */
export async function readContest(folder: string): Promise<ContestSet[]> {
  const truths = await readContestSegments(join(folder, 'ground_truth.txt'));
  return Promise.all(
    truths.map(async (truth, set) => ({
      truth,
      passes: await readContestSegments(join(folder, 'training_data', `${set}.txt`)),
    })),
  );
}

export function averageOf({ passes }: ContestSet, options: AveragingOptions): ReturnType<typeof average> {
  return average(passes, { ...options, extent: 1 });
}

export function scoresOf(sets: readonly ContestSet[], options: AveragingOptions): number[] {
  return sets.map((set) => hcSim(averageOf(set, options).line, set.truth));
}
