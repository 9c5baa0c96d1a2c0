import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { section } from '../figures.js';
import { withServer } from '../serving/client.js';
import { bestSeconds } from '../timing.js';
import { type Feature, FEATURES } from './catalogue.js';
import { runRoadweave } from './command-line.js';
import { type Size, type Workload, writeWorkload } from './workload.js';

const SIZES: Record<string, Size> = {
  small: { blocks: 12, driveCount: 30, passFixes: 1000 },
  large: { blocks: 100, driveCount: 1500, passFixes: 100_000 },
};

/** The seconds that each feature takes through each interface, on a small input and on a large one. */
export async function featuresTable(scratch: string, only = ''): Promise<string> {
  const workloads: Workload[] = [];
  for (const [name, size] of Object.entries(SIZES)) {
    await mkdir(join(scratch, name));
    workloads.push(await writeWorkload(join(scratch, name), size));
  }
  const rows = [
    [
      'Feature',
      ...Object.keys(SIZES).flatMap((size) => ['command', 'SDK', 'HTTP'].map((way) => `${size}: ${way}`)),
    ],
  ];
  for (const feature of FEATURES.filter(({ name }) => name.includes(only))) {
    const row = [feature.name];
    for (const workload of workloads) row.push(...(await timingsOf(feature, workload)));
    rows.push(row);
  }
  const fixCounts = workloads.map(({ traces }) =>
    traces.reduce((sum, { lons }) => sum + lons.length, 0).toLocaleString('en'),
  );
  return section(`Seconds, for ${fixCounts.join(' and ')} fixes`, rows);
}

async function timingsOf(
  { words, sdk, http, method, isSlow }: Feature,
  workload: Workload,
): Promise<string[]> {
  const time = async (work: () => Promise<unknown>): Promise<string> =>
    (await bestSeconds(work, isSlow ? 1 : undefined)).toFixed(3);
  return [
    words ? await time(() => runRoadweave(words(workload), workload.at('.'))) : '',
    sdk ? await time(() => sdk(workload)) : '',
    http
      ? await withServer(workload.at('town.rwn'), 1, (port) => time(() => http(workload, port)), method)
      : '',
  ];
}
