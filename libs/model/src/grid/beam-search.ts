import * as tf from '@tensorflow/tfjs-core';
import { selectSequences } from '../layers/decoder.js';
import type { GridNetwork } from './grid-network.js';
import type { Choice, Source } from './sequences.js';

/** One step of a decoded sequence. */
export interface Decision<Option extends Choice> {
  choice: Option;
  /** What any hypothesis could emit at this step, with the chance that the answer goes that way. These add up to 1. */
  options: readonly { choice: Option; chance: number }[];
}

/** The beginning of an answer to one source. */
interface Hypothesis {
  source: number;
  logChance: number;
  /** Of reaching its place in any way, relative to the beam's other places: the forward algorithm's sum. */
  chance: number;
  /** The row of the decoder's state that it goes on from. */
  row: number;
  decision?: Decision<Choice>;
  before?: Hypothesis;
}

/**
 * Finds the likeliest outputs for a batch of equally long sources, keeping `width` hypotheses for each.
 * Every choice must have a way on to the last step. The backend must be one that can be read at once: not WebGPU.
 */
export function beamSearch<Option extends Choice>(
  network: GridNetwork,
  sources: readonly Source<Option>[],
  width: number,
): Decision<Option>[][] {
  let beams = sources.map((_, source): Hypothesis[] => [{ source, logChance: 0, chance: 1, row: source }]);
  let state = tf.tidy(() => network.start(sources));
  for (let left = sources[0].words.length; left > 0; left--) {
    const alive = beams.flat();
    const given = alive.map(
      ({ source, decision }) => sources[source].first && (decision?.choice.next ?? sources[source].first),
    );
    const stepped = tf.tidy(() => {
      const { state: next, logits } = network.step(
        selectSequences(
          state,
          alive.map(({ row }) => row),
        ),
        alive.map(({ decision }) => decision?.choice),
        given.map((options) => options ?? []),
      );
      return { next, logChances: tf.logSoftmax(logits) };
    });
    const columns = stepped.logChances.shape[1];
    const table = stepped.logChances.dataSync<'float32'>();
    tf.dispose([state, stepped.logChances]);
    state = stepped.next;

    const grown = sources.map((): Hypothesis[] => []);
    const optionsOf = sources.map((): { choice: Choice; chance: number }[] => []);
    alive.forEach((before, row) => {
      const { source } = before;
      const ofRow = table.subarray(row * columns, (row + 1) * columns);
      (given[row] ?? likeliestOutputs(ofRow, width)).forEach((choice, at) => {
        const logChance = (choice.bonus ?? 0) + ofRow[network.shape.mask ? at : choice.output];
        const chance = before.chance * Math.exp(logChance);
        const decision = { choice, options: optionsOf[source] };
        optionsOf[source].push({ choice, chance });
        grown[source].push({
          source,
          logChance: before.logChance + logChance,
          chance,
          row,
          decision,
          before,
        });
      });
    });
    optionsOf.forEach(normalise);
    beams = grown.map((hypotheses) => normalise(survivors(hypotheses, width)));
  }
  tf.dispose(state);
  return beams.map(([best]) => decisionsOf(best) as Decision<Option>[]);
}

/** Of the hypotheses that reach the same place only the best goes on, which leaves room for real rivals. */
function survivors(hypotheses: Hypothesis[], width: number): Hypothesis[] {
  const byPlace = new Map<unknown, Hypothesis>();
  for (const hypothesis of hypotheses.sort((a, b) => b.logChance - a.logChance)) {
    const place = hypothesis.decision?.choice.next;
    const best = byPlace.get(place);
    if (best) best.chance += hypothesis.chance;
    else if (byPlace.size < width) byPlace.set(place, hypothesis);
  }
  return [...byPlace.values()];
}

function normalise<Entry extends { chance: number }>(entries: Entry[]): Entry[] {
  const total = entries.reduce((sum, { chance }) => sum + chance, 0);
  for (const entry of entries) entry.chance /= total;
  return entries;
}

function likeliestOutputs(logChances: Float32Array, count: number): Choice[] {
  const best: number[] = [];
  for (let output = 0; output < logChances.length; output++) {
    if (best.length === count && logChances[output] <= logChances[best[count - 1]]) continue;
    best.push(output);
    best.sort((a, b) => logChances[b] - logChances[a]).splice(count);
  }
  return best.map((output) => ({ output, features: [], next: [] }));
}

function decisionsOf({ before, decision }: Hypothesis): Decision<Choice>[] {
  return before && decision ? [...decisionsOf(before), decision] : [];
}
