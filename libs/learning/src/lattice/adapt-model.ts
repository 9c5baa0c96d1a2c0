import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { badOption, checkRange, optionText } from '@roadweave/core';
import { listTraceFiles, makeFolder, protectFiles, writeWhole } from '@roadweave/formats';
import { Matcher, unlessFailed } from '@roadweave/matcher';
import { keepingBackend, packModel, useBackend } from '@roadweave/model';
import { SHARED_RANGES } from '../grid/plan-run.js';
import { filesIn, nameOf, type Network, refuseForeignFiles, writeReport } from '../models/model-folder.js';
import { identityOf } from '../models/network-identity.js';
import { readCheckpoint, refuseUnfinishedRun } from '../models/read-model.js';
import { packSelfTaught, saveSelfTaught } from '../self-taught/save-self-taught.js';
import { teachFromTraces } from '../self-taught/teach-from-traces.js';
import type { AdaptationReport, AdaptOptions, HeldOutScore } from './adapt-options.js';
import { accuracyOn, adapt } from './adaptation.js';
import {
  type AdaptationCheckpoint,
  checkSameRun,
  nameRun,
  writeCheckpoint,
} from './adaptation-checkpoint.js';
import type { Fleet } from './fleet.js';
import { gatherFleet } from './gather-fleet.js';
import { LatticeModel, shippedModel } from './lattice-model.js';
import { trainPlaceTokenizer } from './place-tokenizer.js';
import { suitsShippedModel } from './suits-shipped-model.js';
import { startState } from './training.js';

const THINNED_SECONDS = [60, 120];
const CHECKPOINT_SHARE = 0.05;

/** Adapts the shipped model, and saves it in a folder. The program's own TensorFlow.js backend stays as it is. */
export function adaptModel(
  network: Network,
  folder: string,
  options: AdaptOptions = {},
): Promise<AdaptationReport> {
  return keepingBackend(() => runAdaptation(network, folder, options));
}

async function runAdaptation(
  network: Network,
  folder: string,
  options: AdaptOptions,
): Promise<AdaptationReport> {
  const { traces = [], truth, minutes, seed = 1 } = options;
  checkOptions(network, options);
  const files = filesIn(folder);
  protectFiles([network.file, truth, ...listTraceFiles(traces)], Object.values(files));
  refuseForeignFiles(folder);
  const checkpoint: AdaptationCheckpoint | undefined = options.resume
    ? await readCheckpoint(files.checkpoint)
    : undefined;
  if (!checkpoint) await refuseUnfinishedRun(folder);
  await useBackend('wasm');

  const { graph } = network;
  const shipped = LatticeModel.extend(shippedModel());
  let adapted: LatticeModel | undefined;
  try {
    const baseline = suitsShippedModel(graph) ? shipped.matcherOn(graph) : new Matcher(graph);
    const { fleet, failures, sparse } = await gatherFleet(network, baseline, options);
    const run = nameRun(fleet, seed);
    if (checkpoint) checkSameRun(checkpoint, run, files.checkpoint);
    if (sparse) return unlessFailed(failures, await saveSelfTaught(network, folder, sparse, options));
    await makeFolder(folder);
    // Where simulated drivers go says nothing about where real ones do.
    const knowledge =
      traces.length > 0 && minutes !== 0
        ? {
            network: identityOf(graph, nameOf(network)),
            places: trainPlaceTokenizer(fleet.training.map(({ trace }) => trace)),
            habits: fleet.habits,
          }
        : undefined;
    adapted = LatticeModel.extend(
      { ...shippedModel(), ...(checkpoint && { arrays: checkpoint.arrays }) },
      knowledge,
    );
    const state = startState(adapted);
    if (checkpoint) {
      ({ batch: state.batch, seconds: state.seconds } = checkpoint.description);
      await state.trainer.optimiser.restore(checkpoint.arrays.optimiser);
    }
    let savedShare = 0;
    // A grid model's finished run can still be trained further, so its checkpoint must stay.
    const canSave = Boolean(checkpoint) || !existsSync(files.checkpoint);
    for (const shareDone of adapt(adapted, fleet, seed, 60 * (minutes ?? Infinity), state)) {
      if (canSave && shareDone >= savedShare + CHECKPOINT_SHARE) {
        await writeCheckpoint(files.checkpoint, run, adapted, state);
        savedShare = shareDone;
      }
      options.onProgress?.(shareDone);
      await setImmediate();
    }

    // As recorded, a trace without a truth can only agree with its own match.
    const periodsSeconds =
      truth === undefined && traces.length > 0 ? THINNED_SECONDS : [0, ...THINNED_SECONDS];
    const scores = compare(fleet, periodsSeconds, baseline, adapted.matcherOn(graph));
    const gained =
      state.batch > 0 &&
      scores.every((score) => score.adapted >= score.shipped) &&
      scores.some((score) => score.adapted > score.shipped);
    const { tripCount, heldOut, unusedCount } = fleet;
    const keptEarlier = !gained && existsSync(files.model);
    const report = { tripCount, heldOutCount: heldOut.length, unusedCount, scores, gained, keptEarlier };
    if (!keptEarlier) {
      for (const { route } of heldOut) fleet.habits.count(route);
      await writeWhole(
        files.model,
        gained ? packModel(await adapted.contents()) : await packBaseline(network, shipped),
      );
      await writeReport(folder, report);
    }
    if (savedShare > 0 || checkpoint) await rm(files.checkpoint);
    return unlessFailed(failures, report);
  } finally {
    shipped.dispose();
    adapted?.dispose();
  }
}

/** A model that taught itself nothing gives the routes of `hmm`. */
async function packBaseline(network: Network, shipped: LatticeModel): Promise<Uint8Array> {
  return suitsShippedModel(network.graph)
    ? packModel(await shipped.contents())
    : packSelfTaught(network, await teachFromTraces(network.graph, []));
}

function checkOptions({ graph }: Network, options: AdaptOptions): void {
  for (const [name, range] of Object.entries(SHARED_RANGES)) {
    checkRange(name, options[name as keyof typeof SHARED_RANGES], range);
  }
  const hasTraces = Boolean(options.traces?.length);
  if (!hasTraces && !suitsShippedModel(graph)) {
    throw badOption(
      'traces',
      `simulated drives would mislead trains; give ${optionText('traces')} of real runs, or match without a model`,
    );
  }
  if (options.truth !== undefined && !hasTraces) {
    throw badOption(
      'truth',
      `${optionText('truth')} needs the ${optionText('traces')} that it is the truth of`,
    );
  }
  if (options.sigmaMetres !== undefined && hasTraces) {
    throw badOption(
      'sigmaMetres',
      `${optionText('sigmaMetres')} is for simulated drives; leave it out, or ${optionText('traces')}`,
    );
  }
}

function compare(
  { heldOut }: Fleet,
  periodsSeconds: number[],
  shipped: Matcher,
  adapted: Matcher,
): HeldOutScore[] {
  return periodsSeconds.map((periodSeconds) => ({
    periodSeconds,
    shipped: accuracyOn(heldOut, periodSeconds, shipped),
    adapted: accuracyOn(heldOut, periodSeconds, adapted),
  }));
}
