import { PROBABLE_NATS } from '../posterior/find-contests.js';
import type { Candidate } from './candidate.js';

/** Counts the other edges that the last observations may turn out to lie on, back to where all histories agree. */
export function markAlternatives(best: Candidate, finalists: readonly Candidate[]): void {
  let rivals: (Candidate | undefined)[] = finalists.filter(({ cost }) => cost < best.cost + PROBABLE_NATS);
  for (let own: Candidate | undefined = best; own && rivals.length > 0; own = own.previous) {
    rivals = rivals.filter((rival) => rival !== own);
    own.alternatives = new Set([own.edge, ...rivals.map((rival) => rival?.edge)]).size - 1;
    rivals = rivals.map((rival) => rival?.previous);
  }
}
