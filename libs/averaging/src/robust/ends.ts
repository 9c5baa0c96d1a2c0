import type { Pass } from './pass.js';
import { sumOf, valueAtWeight } from './statistics.js';
import type { Survey } from './survey.js';

/** Where the road starts and ends, as distances along the axis or its prolongation. */
export function endsOfRoad(survey: Survey): { from: number; to: number } {
  return { from: meanEnd(survey, (pass) => pass.from), to: -meanEnd(survey, (pass) => -pass.to) };
}

/**
 * Averages the ends near the outermost place that a quorum reaches, so that neither partial passes nor the odd
 * one that drives on count. `inwards` gives a pass's end on a scale that rises into the road.
 */
function meanEnd({ trusted, quorum, endSlack }: Survey, inwards: (pass: Pass) => number): number {
  const outermost = valueAtWeight(trusted, inwards, (pass) => pass.trust, quorum);
  const whole = trusted.filter((pass) => Math.abs(inwards(pass) - outermost) <= endSlack);
  return sumOf(whole, (pass) => pass.trust * inwards(pass)) / sumOf(whole, (pass) => pass.trust);
}
