import { edgesAfter, linkOf, type RoadGraph } from '@roadweave/roadgraph';
import type { Ballot } from './ballot.js';
import { type SurveyedLink, varianceOf } from './displacement.js';

/** What it takes to call a link misplaced. A lane's own offset from the centre line is allowed for. */
const CLEAR = { metres: 7, laneMetres: 3, spreads: 1.5, standardErrors: 4, knots: 2, traces: 5 };
/** A link next to a misplaced one moves too if it is off by this much, so that the repair fades out. */
const FADING_METRES = 3;

/** Picks the links whose offset is clear, and their neighbours for as long as the offset lasts. */
export function findMisplaced(
  graph: RoadGraph,
  ballot: Ballot,
  surveyed: readonly SurveyedLink[],
): SurveyedLink[] {
  const driven = surveyed.filter(({ link }) => ballot.tracesOn(graph.roadOf(2 * link)) >= CLEAR.traces);
  const byLink = new Map(driven.map((one) => [one.link, one]));
  const neighboursOf = ({ link }: SurveyedLink): SurveyedLink[] =>
    [2 * link, 2 * link + 1]
      .flatMap((edge) => edgesAfter(graph.arrays, edge))
      .flatMap((edge) => byLink.get(linkOf(edge)) ?? []);

  const misplaced = new Set(driven.filter(isClearlyOff));
  // A set's iterator also visits what is added meanwhile.
  for (const one of misplaced) {
    for (const neighbour of neighboursOf(one))
      if (Math.max(...sideways(neighbour).map(Math.abs)) >= FADING_METRES) misplaced.add(neighbour);
  }
  return [...misplaced];
}

/** How far to the right each knot should move; 0 where nothing was measured. */
function sideways({ knots, rights, measurements }: SurveyedLink): number[] {
  return knots.map(({ eastMetres, northMetres }, at) =>
    measurements[at] ? eastMetres * rights[at][0] + northMetres * rights[at][1] : 0,
  );
}

/** Whether several knots in a row are off to one side, each by more than chance, a lane or poor reception explains. */
function isClearlyOff(surveyed: SurveyedLink): boolean {
  const fitted = sideways(surveyed);
  const sides = surveyed.measurements.map((measurement, at) => {
    if (!measurement) return 0;
    const leastMetres = Math.max(
      CLEAR.metres + (measurement.isOneLane ? CLEAR.laneMetres : 0),
      CLEAR.spreads * measurement.spreadMetres,
      CLEAR.standardErrors * Math.sqrt(varianceOf(measurement)),
    );
    return Math.abs(measurement.offsetMetres) >= leastMetres && Math.abs(fitted[at]) >= CLEAR.metres
      ? Math.sign(fitted[at])
      : 0;
  });
  return sides.some(
    (_, at) =>
      Math.abs(sides.slice(at, at + CLEAR.knots).reduce((sum, side) => sum + side, 0)) === CLEAR.knots,
  );
}
