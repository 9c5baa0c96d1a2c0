import type { TrustTrial } from '../self-taught/choose-trust.js';
import type { FleetSource } from './gather-fleet.js';

/** Options of {@link adaptModel}. */
export interface AdaptOptions extends FleetSource {
  /** The most time to spend on learning; 0 learns nothing. Default: as long as it takes, a few minutes. */
  minutes?: number;
  /** Go on from the folder's checkpoint, with the same traces and seed. */
  resume?: boolean;
  /** Hears how much of the learning is done, from 0 to 1. */
  onProgress?(shareDone: number): void;
  /** Hears of rows that could not be used. */
  onWarning?(message: string): void;
}

/** Route accuracy on the held-out trips, from 0 to 1. */
export interface HeldOutScore {
  /** What they were thinned to; 0 as recorded. */
  periodSeconds: number;
  /** With the `rail` profile, the accuracy of `hmm`. */
  shipped: number;
  adapted: number;
}

/** What {@link adaptModel} did, as it also writes to `training.json`. */
export interface AdaptationReport {
  tripCount: number;
  heldOutCount: number;
  /** The traces that were too short, too sparse, off the network, or without a truth. */
  unusedCount: number;
  scores: HeldOutScore[];
  /** In place of `scores`, where the traces were too sparse to be their own truth, and taught a model as `learn` does. */
  selfTaught?: TrustTrial;
  /** Whether the adapted model was saved. It is not if it gained nothing, or lost anywhere. */
  gained: boolean;
  /** Whether the folder then had a model, and was left as it was. Otherwise it gets one that matches as `seq2seq` does without a model, or a self-taught one that knows only the pace. */
  keptEarlier: boolean;
}
