import type { Trace } from '@roadweave/core';
import { distanceToSegment, LocalProjection } from '@roadweave/geom';
import { type Habits, type Matcher, roadLinesOf } from '@roadweave/matcher';
import type { RoadGraph } from '@roadweave/roadgraph';
import { pickFixes, spacedFixes } from '@roadweave/simulate';
import { trustingMatcher } from './trusting-matcher.js';

/** Weakest first. Much trust is slow where it is wrong, and where it is right a few fixes show that. */
const LEVELS = [
  { trust: 0, mostFixes: Infinity },
  { trust: 0.3, mostFixes: Infinity },
  { trust: 0.9, mostFixes: 400 },
];
/** One fold of the excerpts is set aside. In a small batch the others take their turn, until enough fixes were hidden. */
const FOLDS = { least: 3, mostFixesEach: 2000, enoughFixes: 300 };
/** Closer fixes leave habits too little to decide. */
const LEAST_SHOWN_PERIOD_SECONDS = 90;
/** A hidden fix counts as found if the route passes this near. */
const FOUND_METRES = 25;
/** More trust must beat less by this much. In a large batch, even a lead that is too small to matter is beyond chance. */
const MARGIN = { standardErrors: 2, shareOfFixes: 0.012 };

/** What a trust was chosen by: the share of hidden fixes that the routes found, without habits and with them. */
export interface TrustTrial {
  trust: number;
  hiddenFixes: number;
  foundShare: { before: number; after: number };
}

/**
 * Hides every other fix of some excerpts, and sees with how much trust their routes find the most of them.
 *
 * @param habitsWithout - Gives the habits of the excerpts that are not set aside.
 */
export function chooseTrust(
  graph: RoadGraph,
  excerpts: readonly Trace[],
  habitsWithout: (isAside: (excerpt: number) => boolean) => Habits,
): TrustTrial {
  const hideableCount = excerpts.reduce((sum, { lons }) => sum + Math.floor((lons.length - 1) / 2), 0);
  const foldCount = Math.max(FOLDS.least, Math.ceil(hideableCount / FOLDS.mostFixesEach));
  const results = LEVELS.map((): boolean[] => []);
  for (let fold = 0; fold < FOLDS.least && results[0].length < FOLDS.enoughFixes; fold++) {
    const isAside = (excerpt: number): boolean => excerpt % foldCount === fold;
    const habits = habitsWithout(isAside);
    const trials = excerpts
      .filter((_, at) => isAside(at))
      .map(hideFixes)
      .filter(({ hidden }) => hidden.length > 0);
    LEVELS.forEach(({ trust, mostFixes }, level) => {
      const [matcher, found] = [trustingMatcher(graph, habits, trust), results[level]];
      for (const trial of trials) if (found.length < mostFixes) found.push(...foundBy(matcher, trial));
    });
  }
  let best = 0;
  results.forEach((found, at) => {
    if (isClearlyBetter(found, results[best])) best = at;
  });
  const hiddenFixes = results[best].length;
  const shareOf = (found: boolean[]): number =>
    found.slice(0, hiddenFixes).filter(Boolean).length / hiddenFixes || 0;
  return {
    trust: LEVELS[best].trust,
    hiddenFixes,
    foundShare: { before: shareOf(results[0]), after: shareOf(results[best]) },
  };
}

interface Trial {
  shown: Trace;
  hidden: LocalProjection[];
}

function hideFixes(trace: Trace): Trial {
  const spaced = spacedFixes(trace, trace.lons.keys(), LEAST_SHOWN_PERIOD_SECONDS / 2);
  const isHidden = (at: number): boolean => at % 2 === 1 && at + 1 < spaced.length;
  return {
    shown: pickFixes(
      trace,
      spaced.filter((_, at) => !isHidden(at)),
    ),
    hidden: spaced
      .filter((_, at) => isHidden(at))
      .map((fix) => new LocalProjection(trace.lons[fix], trace.lats[fix])),
  };
}

function foundBy(matcher: Matcher, { shown, hidden }: Trial): boolean[] {
  const lines = roadLinesOf(matcher.match(shown));
  return hidden.map((plane) => lines.some((line) => passesOrigin(line, plane)));
}

function passesOrigin(lonLats: Float64Array, plane: LocalProjection): boolean {
  for (let at = 2; at < lonLats.length; at += 2) {
    const [east, north] = [plane.eastMetres(lonLats[at]), plane.northMetres(lonLats[at + 1])];
    const [lastEast, lastNorth] = [plane.eastMetres(lonLats[at - 2]), plane.northMetres(lonLats[at - 1])];
    if (distanceToSegment(east, north, lastEast - east, lastNorth - north) < FOUND_METRES) return true;
  }
  return false;
}

/** McNemar's test: only the fixes that one found and the other did not tell them apart. */
function isClearlyBetter(found: readonly boolean[], foundByRival: readonly boolean[]): boolean {
  const [wins, losses] = [true, false].map(
    (outcome) => found.filter((own, at) => own === outcome && foundByRival[at] !== own).length,
  );
  const chanceLead = MARGIN.standardErrors * Math.sqrt(wins + losses);
  return wins - losses > Math.max(chanceLead, MARGIN.shareOfFixes * found.length);
}
