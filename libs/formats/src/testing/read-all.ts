import { InputError, type Road, type TurnRestriction } from '@roadweave/core';
import { type NetworkFileOptions, readNetwork } from '../network/read-network.js';
import { readTraces, type ReadTracesOptions } from '../traces/read-traces.js';

export async function readAllTraces(paths: string | string[], options: ReadTracesOptions = {}) {
  const warnings: string[] = [];
  const store = await readTraces([paths].flat(), { ...options, onWarning: (line) => warnings.push(line) });
  const traces = [...store.traces()];
  store.close();
  return { traces, warnings, ids: traces.map(({ id }) => id), store };
}

export async function readWholeNetwork(path: string, options?: NetworkFileOptions) {
  const roads: Road[] = [];
  const restrictions: TurnRestriction[] = [];
  await readNetwork(
    path,
    {
      addRoad: ({ lonLats, nodeIds, ...road }) =>
        roads.push({ ...road, lonLats: Array.from(lonLats), nodeIds: nodeIds && Array.from(nodeIds) }),
      addRestriction: (restriction) => restrictions.push(restriction),
    },
    options,
  );
  return { roads, restrictions };
}

/** The message of the `InputError` that the work ends in; empty if it succeeds. Other errors pass through. */
export async function refusalOf(work: Promise<unknown>): Promise<string> {
  try {
    await work;
    return '';
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}
