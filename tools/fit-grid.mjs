// Fits the confidence of grid models, and rewrites the module that holds it. It needs a build. The result is always the same.
// usage: node tools/fit-grid.mjs TRACES NETWORK
// The traces are dense ones on that network.
import { writeFileSync } from 'node:fs';
import { fitGridConfidence, pretrainingDrives, RecordedDrives } from '@roadweave/learning';
import { useBackend } from '@roadweave/model';
import { openNetwork, readTraces } from '@roadweave/sdk';
import { format, resolveConfig } from 'prettier';

const filepath = 'libs/learning/src/grid/fitted-coefficients.ts';

const [traceFile, networkFile] = process.argv.slice(2);
if (!networkFile) throw new Error('Give dense traces and their network.');
const { graph } = await openNetwork(networkFile);
const store = await readTraces([traceFile]);
const recorded = Object.values(RecordedDrives.of(graph, store.traces()));
store.close();
await useBackend('wasm');
const coefficients = await fitGridConfidence(pretrainingDrives([graph]), recorded);
const code = `// Written by "npm run fit-grid"; do not edit.

  /** What each kind of evidence adds to the log odds that a grid model's step is wrong, fitted on simulated drives and Porto's taxis. */
  export const GRID_COEFFICIENTS = ${JSON.stringify(coefficients)};`;
writeFileSync(filepath, await format(code, { ...(await resolveConfig(filepath)), filepath }));
