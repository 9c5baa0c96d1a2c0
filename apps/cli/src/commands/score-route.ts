import type { Command } from 'commander';

/** Adds `route` to the `score` command. */
export function addScoreRouteCommand(score: Command): void {
  score
    .command('route')
    .description('compare matched routes with the true ones; the last line printed is the mean, from 0 to 1')
    .argument('<truth>', 'GeoJSON lines in driving direction, each with a "trace" property')
    .argument('<matched>', 'the result of "roadweave match"')
    .action(async (truth: string, matched: string) => {
      const { scoreRoutes } = await import('roadweave');
      const { traces, mean } = await scoreRoutes(truth, matched);
      const rows = traces.map(
        ({ trace, accuracy }) => `${trace.replace(/\p{Cc}/gu, ' ')}\t${accuracy.toFixed(4)}`,
      );
      console.log([...rows, mean.toFixed(4)].join('\n'));
    });
}
