import { type Command, Option } from 'commander';
import { withDataSet } from '../matching/data-set.js';
import { parseCount } from '../parse-count.js';
import type { ExperimentOptions } from './report.js';

interface Options extends ExperimentOptions {
  drive?: string;
  driveSeconds: number;
  only?: 'simulated' | 'drive';
}

export function addSeq2seqCommands(program: Command): void {
  program
    .command('seq2seq')
    .description("run the seq2seq paper's experiments: its models, expansion, compression and a real drive")
    .argument('[network]', 'OSM or GeoJSON, for the simulated paths (default: that of the drive)')
    .option('--sequences <count>', 'the training budget of each of the 14 models', parseCount, 80_000)
    .option('--vertices <count>', "keep this many, at the network's centre", parseCount, 1000)
    .option(
      '--drive <set>',
      'a folder with network.geojson, traces.csv and truth.geojson (default: a generated set)',
    )
    .option('--drive-seconds <seconds>', "the training budget of the drive's model", parseCount, 180)
    .addOption(new Option('--only <part>', 'run one part').choices(['simulated', 'drive']))
    .option('--backend <name>', 'as for "roadweave train"')
    .option('--images <folder>', 'write the plots there')
    .action((network: string | undefined, options: Options) =>
      withDataSet(options.drive, async (set, scratch) => {
        const { only, backend, driveSeconds } = options;
        const [{ paperExperiments }, { realDrive }] = await Promise.all([
          import('./report.js'),
          import('./real-drive.js'),
        ]);
        const parts = {
          simulated: paperExperiments(network ?? set.network, scratch, options),
          drive: realDrive(set, scratch, { backend, minutes: driveSeconds / 60 }),
        };
        for (const part of only ? [parts[only]] : Object.values(parts)) {
          for await (const table of part) console.log(table);
        }
      }),
    );

  program
    .command('seq2seq-ceiling')
    .description('score a grid model on unseen paths, beside an untrained one and exact Viterbi')
    .argument('<network>')
    .argument('<model>', 'a folder that "roadweave train" wrote')
    .option('--paths <count>', 'unseen paths', parseCount, 5000)
    .action(async (network: string, model: string, { paths }: { paths: number }) => {
      const { againstCeiling } = await import('./ceiling.js');
      console.log(await againstCeiling(network, model, paths));
    });
}
