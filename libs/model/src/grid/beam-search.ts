import * as tf from '@tensorflow/tfjs-core';
import { selectSequences } from '../layers/decoder.js';
import type { GridNetwork } from './grid-network.js';
import type { Choice, Source } from './sequences.js';

/** One step of a decoded sequence. */
export interface Decision<Option extends Choice> {
  choice: Option;
  /** All that was considered at this step, with the log-probability of each. */
  options: readonly Option[];
  logChances: readonly number[];
}

/** The beginning of an answer to one source. */
interface Hypothesis {
  source: number;
  logChance: number;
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
  let beams = sources.map((_, source): Hypothesis[] => [{ source, logChance: 0, row: source }]);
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
    alive.forEach((before, row) => {
      const ofRow = table.subarray(row * columns, (row + 1) * columns);
      const options = given[row] ?? likeliestOutputs(ofRow, width);
      const logChances = options.map(
        ({ output, bonus = 0 }, at) => bonus + ofRow[network.shape.mask ? at : output],
      );
      options.forEach((choice, at) => {
        const { source, logChance } = before;
        const decision = { choice, options, logChances };
        grown[source].push({ source, logChance: logChance + logChances[at], row, decision, before });
      });
    });
    beams = grown.map((hypotheses) => survivors(hypotheses, width));
  }
  tf.dispose(state);
  return beams.map(([best]) => decisionsOf(best) as Decision<Option>[]);
}

/** Of the hypotheses that reach the same place only the best goes on, which leaves room for real rivals. */
function survivors(hypotheses: Hypothesis[], width: number): Hypothesis[] {
  const byPlace = new Map<unknown, Hypothesis>();
  for (const hypothesis of hypotheses.sort((a, b) => b.logChance - a.logChance)) {
    const place = hypothesis.decision?.choice.next;
    if (byPlace.size < width && !byPlace.has(place)) byPlace.set(place, hypothesis);
  }
  return [...byPlace.values()];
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
