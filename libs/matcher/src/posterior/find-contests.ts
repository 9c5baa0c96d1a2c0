import type { Candidate, Contest } from '../lattice/candidate.js';
import type { PathWriter } from '../lattice/path-writer.js';

/** Histories that cost this many nats more than the best, odds of about 1 in 400, are left out. */
export const PROBABLE_NATS = 6;

/** A candidate that some probable history passes. */
interface Place {
  candidate: Candidate;
  number: number;
  /** How much more than the best that history costs. */
  extraNats: number;
  /** What it costs to end here. */
  endingNats: number;
}

/**
 * Walks back through the lattice, writes out the paths of the probable histories, and gathers the stretches on which
 * they disagree.
 *
 * @param finalists - The candidates in which a history may end, at a further cost of `endingNatsOf`.
 * @param history - Gets the candidates on which all agree. Its length says how far back to walk.
 */
export function findContests(
  finalists: readonly Candidate[],
  endingNatsOf: (finalist: Candidate) => number,
  history: Candidate[],
  writer: PathWriter,
): Contest[] {
  const leastCost = Math.min(...finalists.map((finalist) => finalist.cost + endingNatsOf(finalist)));
  let places = finalists
    .map((candidate): Place => {
      const endingNats = endingNatsOf(candidate);
      return { candidate, number: 0, extraNats: candidate.cost + endingNats - leastCost, endingNats };
    })
    .filter(({ extraNats }) => extraNats <= PROBABLE_NATS);
  const contests: Contest[] = [];
  let open: Contest | undefined;
  for (let at = history.length - 1; at >= 0; at--) {
    for (const { candidate, extraNats } of places) writer.write(candidate, PROBABLE_NATS - extraNats);
    const [only] = places;
    if (!open && places.length === 1 && !only.candidate.nextRival) {
      history[at] = only.candidate;
      only.candidate = only.candidate.previous as Candidate;
      only.endingNats = 0;
      continue;
    }
    if (!open) contests.push((open = { arcs: [], start: 0 }));
    places = addArcs(open, places, at);
    if (places.length > 1) continue;
    places[0].number = places[0].extraNats = 0;
    open.arcs.reverse();
    open = undefined;
  }
  return contests;
}

/** Adds the arcs that lead to some places, and gives the places that they come from. */
function addArcs(contest: Contest, places: readonly Place[], at: number): Place[] {
  const earlier: Place[] = [];
  for (const { candidate, number, extraNats: placeNats, endingNats } of places) {
    for (let step: Candidate | undefined = candidate; step; step = step.nextRival) {
      const extraNats = placeNats + step.cost - candidate.cost;
      const previous = step.previous as Candidate;
      let from = earlier.find((place) => place.candidate === previous);
      if (!from) {
        earlier.push((from = { candidate: previous, number: ++contest.start, extraNats, endingNats: 0 }));
      }
      from.extraNats = Math.min(from.extraNats, extraNats);
      const ownNats = step.cost - (step.previous?.cost ?? 0) + endingNats;
      contest.arcs.push({ step, at, from: from.number, to: number, ownNats, nats: ownNats, chance: NaN });
    }
  }
  return earlier;
}
