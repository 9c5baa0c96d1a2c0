import type { Command } from 'commander';
import { SET_HELP, withDataSet } from '../matching/data-set.js';
import { parseCount } from '../parse-count.js';
import { withScratch } from '../scratch.js';
import { featuresTable } from './features.js';
import { scalingTable } from './scaling.js';

export function addFeatureCommands(program: Command): void {
  program
    .command('features')
    .description(
      'time every feature through the command line, the SDK and HTTP, on a small input and a large',
    )
    .argument('[word]', 'only those with this in their name')
    .action(async (only?: string) =>
      console.log(await withScratch((scratch) => featuresTable(scratch, only))),
    );

  program
    .command('scaling')
    .description('measure time and memory with ten times the traces, two threads, and one very long trace')
    .argument('[set]', SET_HELP)
    .option('--fixes <count>', 'of the larger input', parseCount, 10_000_000)
    .action(async (folder: string | undefined, { fixes }: { fixes: number }) =>
      console.log(await withDataSet(folder, (set, scratch) => scalingTable(set, scratch, fixes))),
    );
}
