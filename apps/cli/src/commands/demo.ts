import type { Command } from 'commander';
import { counted, summaryText } from '../summary-text.js';

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('match simulated drives in a generated town, and score and draw the result')
    .option('-o, --output <folder>', 'gets the inputs and every result', 'roadweave-demo')
    .action(async ({ output }: { output: string }) => {
      const { runDemo } = await import('roadweave');
      const { roadCount, periodSeconds, sigmaMetres, summary, accuracy, report } = await runDemo(output);
      const lines = [
        `A town of ${counted(roadCount, 'road')}, driven with a fix every ${periodSeconds} s and ${sigmaMetres} m of error.`,
        summaryText(summary),
        `Route accuracy: ${(100 * accuracy).toFixed(1)}%`,
        `The inputs and results are in ${output}; open ${report} to see some of the routes.`,
      ];
      console.log(lines.join('\n'));
    });
}
