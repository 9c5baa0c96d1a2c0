import type { PlanarLine } from '@roadweave/geom';
import type { Example } from '@roadweave/model';
import type { NoisyPath } from '@roadweave/simulate';
import type { GridModel, MoveChoice } from './grid-model.js';
import type { PlaneFix, Spot } from './lattice.js';
import { pathLattice } from './path-lattice.js';

/** The paper's kind of example: one noisy fix for each point of a path. */
export function pathExample(model: GridModel, { path, fixesMetres }: NoisyPath): Example {
  const { dictionaries, index, settings } = model;
  const fixes = fixesOf(fixesMetres, settings.sigmaMetres);
  if (!settings.mask) {
    const truth = path.map((point) => ({
      output: dictionaries.outputOfPoint[point],
      features: [],
      next: [],
    }));
    return { ...model.plainSource(fixes), truth };
  }
  const source = model.maskedSource(pathLattice(dictionaries, index, fixes, settings.boundMetres));
  return { ...source, truth: followChoices(source.first, ({ point }, at) => point === path[at]) };
}

export function fixesOf(line: PlanarLine, noiseMetres: number): PlaneFix[] {
  return Array.from({ length: line.length / 2 }, (_, at) => ({
    eastMetres: line[2 * at],
    northMetres: line[2 * at + 1],
    noiseMetres,
  }));
}

/** The choices that lead through the spots that `isRight` picks, for as far as there are such. */
export function followChoices<Place extends Spot>(
  first: readonly MoveChoice<Place>[],
  isRight: (spot: Place, at: number) => boolean,
): MoveChoice<Place>[] {
  const followed: MoveChoice<Place>[] = [];
  for (;;) {
    const choice = (followed.at(-1)?.next ?? first).find(({ move }) => isRight(move.to, followed.length));
    if (!choice) return followed;
    followed.push(choice);
  }
}
