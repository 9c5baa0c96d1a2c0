import type { Command } from 'commander';
import { parseCount } from '../parse-count.js';

export function addAveragingCommands(program: Command): void {
  program
    .command('averaging')
    .description("reproduce NaPoCo's paper, and score and time every averaging method on the contest's sets")
    .argument('<folder>', 'holds training_data/, ground_truth.txt and official-scores.json')
    .option('--images <folder>', 'write the plots there')
    .action(async (folder: string, { images }: { images?: string }) => {
      const { contestReport } = await import('./report.js');
      for await (const table of contestReport(folder, images)) console.log(table);
    });

  program
    .command('averaging-curves')
    .description('measure every averaging method on simulated curved roads with faulty passes')
    .option('--seeds <count>', 'sets for each shape and fault', parseCount, 30)
    .action(async ({ seeds }: { seeds: number }) => {
      const { curvedRoads } = await import('./curved-roads.js');
      console.log(curvedRoads(seeds));
    });
}
