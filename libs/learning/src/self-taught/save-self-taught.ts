import { existsSync } from 'node:fs';
import { makeFolder, writeWhole } from '@roadweave/formats';
import { type ModelContents, packModel } from '@roadweave/model';
import type { AdaptationReport, AdaptOptions } from '../lattice/adapt-options.js';
import { FleetHabits } from '../lattice/fleet-habits.js';
import type { SparseFleet } from '../lattice/gather-fleet.js';
import { filesIn, nameOf, type Network, writeReport } from '../models/model-folder.js';
import { identityOf } from '../models/network-identity.js';
import { FleetPace } from './fleet-pace.js';
import type { SelfTaughtDescription } from './self-taught-matcher.js';
import { teachFromTraces } from './teach-from-traces.js';

/** Lets sparse traces teach a model, and saves it in a folder. One that gained nothing replaces no other. */
export async function saveSelfTaught(
  network: Network,
  folder: string,
  { traceCount, excerpts }: SparseFleet,
  { onProgress }: AdaptOptions,
): Promise<AdaptationReport> {
  const model = await teachFromTraces(network.graph, excerpts, onProgress);
  const { trust, hiddenFixes, foundShare } = model.description;
  const files = filesIn(folder);
  const keptEarlier = trust === 0 && existsSync(files.model);
  const report = {
    tripCount: traceCount,
    heldOutCount: 0,
    unusedCount: 0,
    scores: [],
    selfTaught: { trust, hiddenFixes, foundShare },
    gained: trust > 0,
    keptEarlier,
  };
  if (keptEarlier) return report;
  await makeFolder(folder);
  await writeWhole(files.model, packSelfTaught(network, model));
  await writeReport(folder, report);
  return report;
}

/** The model's file, which names its network and the links that it knows. */
export function packSelfTaught(
  network: Network,
  { description, arrays }: ModelContents<SelfTaughtDescription>,
): Uint8Array {
  const { graph } = network;
  const links = FleetHabits.restore(graph, arrays.habits).nameLinks(
    FleetPace.restore(graph, arrays.pace).edges,
  );
  return packModel({
    description: { ...description, network: { ...identityOf(graph, nameOf(network)), links } },
    arrays,
  });
}
