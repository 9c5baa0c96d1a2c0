import { defineServeCommand } from '@roadweave/server';
import type { Command } from 'commander';
import { SET_HELP, withDataSet } from '../matching/data-set.js';
import { parseCount } from '../parse-count.js';
import { liveTable } from './live.js';
import { loadTables } from './load.js';

export function addServingCommands(program: Command): void {
  program
    .command('live')
    .description('compare live matching with a batch, and time how soon its route settles')
    .argument('[set]', SET_HELP)
    .action(async (folder?: string) => console.log(await withDataSet(folder, liveTable)));

  program
    .command('load')
    .description('load a server on the loopback address, then overload it')
    .argument('[set]', SET_HELP)
    .option('--threads <count>', 'of the server and of the batch that it is compared with', parseCount, 1)
    .action(async (folder: string | undefined, { threads }: { threads: number }) =>
      console.log(await withDataSet(folder, (set, scratch) => loadTables(set, scratch, threads))),
    );

  // The load test starts this in a process of its own.
  defineServeCommand(program.command('serve', { hidden: true }));
}
