import type { Command } from 'commander';
import { parseCount } from '../parse-count.js';

export function addFormatsCommand(program: Command): void {
  program
    .command('formats')
    .description('time each reader and writer on a small file and on large ones')
    .option('--fixes <count>', 'in the largest file', parseCount, 1_000_000)
    .option('--only <text>', 'only the files whose name has this in it', '')
    .action(async ({ fixes, only }: { fixes: number; only: string }) => {
      console.log(await (await import('./speed.js')).formatTables(fixes, only));
    });
}
