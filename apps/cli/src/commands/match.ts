import { InputError } from '@roadweave/core';
import { type Command, Option } from 'commander';
import type { MatchFilesOptions } from 'roadweave';
import {
  addTraceOptions,
  formatOption,
  NETWORK_HELP,
  parseNumber,
  profileOption,
  snapOption,
  threadsOption,
  TRACES_HELP,
} from '../options.js';
import { progressBar } from '../progress.js';
import { summaryText } from '../summary-text.js';

interface Options extends MatchFilesOptions {
  method?: 'hmm' | 'seq2seq';
  splitAfter?: number;
}

export function addMatchCommand(program: Command): void {
  const command = program
    .command('match')
    .description('find the roads that each trace drove')
    .argument('<network>', NETWORK_HELP)
    .argument('<traces...>', TRACES_HELP)
    .option('-o, --output <file>', 'the routes (default: standard output)')
    .addOption(formatOption())
    .option('--points <file>', 'CSV: each fix with its place on the road')
    .option('--roads <file>', 'CSV: each traversal of a road, with times and speed')
    .option('--totals <file>', 'CSV: traversals and median speed of each road and direction')
    .option('--stops <file>', 'CSV: where, when and how long each vehicle stood')
    .option('--report <file>', 'HTML: a map of the results, in one file that works offline')
    .option('--stop-minutes <minutes>', 'the shortest stay that counts as a stop (default: 2)', parseNumber)
    .option('--split-after <minutes>', 'start a new trip after a stop or silence this long', parseNumber)
    .addOption(profileOption())
    .addOption(snapOption())
    .addOption(new Option('--method <name>', 'seq2seq with --model, else hmm').choices(['hmm', 'seq2seq']))
    .option('--model <folder>', 'a model that "roadweave train" made for this network')
    .addOption(threadsOption())
    .action(async (network: string, traces: string[], options: Options) => {
      checkMethod(options);
      const [{ matchFiles }, bar] = await Promise.all([import('roadweave'), progressBar()]);
      const summary = await matchFiles(network, traces, {
        ...options,
        splitAfterMinutes: options.splitAfter,
        // Routes that go to the terminal would tear a bar.
        onProgress: options.output || !process.stdout.isTTY ? bar.update : undefined,
        onWarning: bar.warn,
      }).finally(bar.clear);
      console.error(summaryText(summary));
    });
  addTraceOptions(command);
}

function checkMethod({ method, model }: Options): void {
  if (method === 'hmm' && model !== undefined) {
    throw new InputError('--method hmm takes no --model; leave one out');
  }
  if (method === 'seq2seq' && model === undefined) {
    throw new InputError('--method seq2seq needs a --model; make one with "roadweave train"');
  }
}
