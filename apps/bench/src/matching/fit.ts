import { fitWeights, generateExercises, STARTING_WEIGHTS, wrongShare } from '@roadweave/learning';
import { percent } from '../figures.js';
import { writeModule } from '../write-module.js';

const DRIVES_PER_TOWN = 600;
const SEEDS = { fitting: 1, checking: 2 };

/** Fits the weights of `hmm`, and writes them as a TypeScript module. */
export async function fitAndWrite(path: string | undefined): Promise<void> {
  const fitting = generateExercises(DRIVES_PER_TOWN, SEEDS.fitting);
  const checking = generateExercises(DRIVES_PER_TOWN, SEEDS.checking);
  let fitted = STARTING_WEIGHTS;
  for (const { weights, loss } of fitWeights(STARTING_WEIGHTS, (tried) => wrongShare(fitting, tried))) {
    console.error(
      `Wrong metres: ${percent(loss)}%, and ${percent(wrongShare(checking, weights))}% in other towns`,
    );
    fitted = weights;
  }
  await writeModule(path, 'npm run fit', [
    "import type { Weights } from './weights.js';",
    '',
    '/** The weights of `hmm`, fitted on simulated drives. */',
    'export const FITTED_WEIGHTS: Readonly<Weights> = {',
    ...Object.entries(fitted).map(([name, value]) => `  ${name}: ${value},`),
    '};',
  ]);
}
