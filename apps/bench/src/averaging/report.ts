import { join } from 'node:path';
import { writeWhole } from '@roadweave/formats';
import { compareMethods, compareWithServer } from './contest-scores.js';
import { readContest } from './contest.js';
import { ablation, epsilonSweep, examplesPicture } from './paper.js';
import { averagingSpeed } from './speed.js';

/** Yields the tables for the contest's sets in Markdown and, given a folder for them, writes the pictures. */
export async function* contestReport(folder: string, imageFolder?: string): AsyncGenerator<string> {
  const sets = await readContest(folder);
  yield compareMethods(sets);
  yield await compareWithServer(sets, folder);
  const experiments = [ablation(sets), epsilonSweep(sets)];
  yield* experiments.map(({ table }) => table);
  yield averagingSpeed(sets);
  if (imageFolder === undefined) return;

  for (const [name, svg] of experiments.flatMap(({ plots }) => Object.entries(plots))) {
    await writeWhole(join(imageFolder, `averaging-${name}.svg`), svg);
  }
  // As pixels, since an SVG would be a copy of the contest's coordinates.
  const { Resvg } = await import('@resvg/resvg-js');
  await writeWhole(
    join(imageFolder, 'averaging-examples.png'),
    new Resvg(examplesPicture(sets)).render().asPng(),
  );
}
