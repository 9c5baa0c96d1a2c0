import type { Command } from 'commander';
import { SET_HELP, withDataSet } from '../matching/data-set.js';
import { refiningTables } from './repair.js';

/** Small, so that most of its streets are driven often enough to be repaired. */
const BUSY_TOWN = {
  town: { seed: 78, blocks: 14 },
  drives: { seed: 78, count: 1000, periodSeconds: 3, sigmaMetres: 6 },
};

export function addRefiningCommand(program: Command): void {
  program
    .command('refining')
    .description('measure refine on a map as it is, and on a damaged copy')
    .argument('[set]', SET_HELP)
    .action(async (folder?: string) => console.log(await withDataSet(folder, refiningTables, BUSY_TOWN)));
}
