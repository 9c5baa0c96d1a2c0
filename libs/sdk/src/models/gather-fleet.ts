import { setImmediate } from 'node:timers/promises';
import { InputError } from '@roadweave/core';
import { readRoutes, readTraces } from '@roadweave/formats';
import { DENSE_PERIOD_SECONDS, Fleet } from '@roadweave/learning';
import type { Matcher } from '@roadweave/matcher';
import { simulateDrives } from '@roadweave/simulate';
import type { AdaptOptions } from '../adapt-model.js';
import { inChunks } from '../batch/chunks.js';
import type { Network } from '../network.js';

/** Five of them are held out, which is the least that tells anything. */
const LEAST_TRIPS = 25;
const SIMULATED = { count: 1000, periodSeconds: 5, sigmaMetres: 10 };

/** The trips to adapt to: those in the files or, without any, simulated ones. */
export async function gatherFleet(
  network: Network,
  labeller: Matcher,
  options: AdaptOptions,
): Promise<Fleet> {
  const fleet = new Fleet(network.graph, labeller);
  await (options.traces?.length ? addFiles(fleet, options.traces, options) : addSimulated(fleet, options));
  if (fleet.tripCount >= LEAST_TRIPS) return fleet;
  const usable = options.truth
    ? 'has its id in the truth'
    : `has a fix every ${DENSE_PERIOD_SECONDS} s or less (sparser ones need --truth)`;
  throw new InputError(
    `adapting needs ${LEAST_TRIPS} trips, but found ${fleet.tripCount}; a usable trace drives on the network and ${usable}`,
    { file: options.traces?.[0] ?? network.file },
  );
}

async function addFiles(fleet: Fleet, files: readonly string[], options: AdaptOptions): Promise<void> {
  const truth = options.truth === undefined ? undefined : await readRoutes(options.truth);
  const store = await readTraces(files, { ...options, onProgress: undefined });
  try {
    for (const traces of inChunks(store.traces())) {
      if (truth) for (const trace of traces) fleet.addWithTruth(trace, truth.get(trace.id) ?? []);
      else fleet.addDense(traces);
      await setImmediate();
    }
  } finally {
    store.close();
  }
}

async function addSimulated(
  fleet: Fleet,
  { seed, sigmaMetres = SIMULATED.sigmaMetres }: AdaptOptions,
): Promise<void> {
  for (const { trace, truth } of simulateDrives(fleet.graph, { ...SIMULATED, seed, sigmaMetres })) {
    fleet.addWithTruth(trace, [truth]);
    await setImmediate();
  }
}
