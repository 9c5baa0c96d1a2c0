import type { Word } from '../layers/embedding.js';

/** Something that the decoder may emit at one step. */
export interface Choice {
  /** The number of a cell that holds a road point. */
  output: number;
  features: readonly number[];
  /** What may be emitted after it. Choices that lead to the same place share this list. */
  next: readonly this[];
  /** Added to its log-probability in a search. */
  bonus?: number;
}

/** What the network reads. It emits one output for each word. */
export interface Source<Option extends Choice = Choice> {
  words: readonly Word[];
  /** For each word. */
  features: readonly (readonly number[])[];
  /** What may be emitted first. Without it, any output may follow any other. */
  first?: readonly Option[];
}

/** A source with the right answer. */
export interface Example extends Source {
  truth: readonly Choice[];
}

/** The entries of equally long sequences, step by step: the order in which the layers take rows. */
export function byStep<Entry>(sequences: readonly (readonly Entry[])[]): Entry[] {
  return sequences[0].flatMap((_, step) => sequences.map((sequence) => sequence[step]));
}
