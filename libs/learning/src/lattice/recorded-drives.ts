import type { Trace } from '@roadweave/core';
import { Decoder, Matcher, roadLinesOf } from '@roadweave/matcher';
import { buildGraph, type RoadGraph, WholeRoads } from '@roadweave/roadgraph';
import { degrade, pickFixes, type Random } from '@roadweave/simulate';
import type { TrainingDrive, TrainingDrives } from './training-drives.js';
import { edgesOf, piecesAlong } from './true-edges.js';

const LEAST_FIXES = 10;
/** Leaving out up to so many of the first fixes makes thinning keep other ones. */
const MOST_SKIPPED_FIXES = 4;
const CLEAN_PERIODS_SECONDS = [30, 45, 60, 60, 90, 120, 120, 180, 240];
const NOISY = { share: 0.25, periodsSeconds: [30, 30, 60], leastMetres: 10, mostMetres: 35 };

/**
 * Real trips with dense fixes, whose own matches stand in for their truth. They show how people really choose routes,
 * which simulated drivers do not.
 */
export class RecordedDrives {
  private constructor(
    readonly map: RoadGraph,
    private readonly drives: readonly TrainingDrive[],
  ) {}

  /** The same trips twice: to be matched on the map as it is, and on one that knows no classes or speeds. */
  static of(
    graph: RoadGraph,
    traces: Iterable<Trace>,
  ): Record<'withClasses' | 'withoutClasses', RecordedDrives> {
    // Without the fitted slopes, what is fitted on these trips does not depend on the last fit.
    const labeller = new Matcher(graph, new Decoder(graph, { slopes: {} }));
    const trips = [...traces].flatMap((trace) => {
      const match = labeller.match(trace);
      const [truth] = roadLinesOf(match);
      return truth && match.parts.length === 1 && trace.lons.length >= LEAST_FIXES ? { trace, truth } : [];
    });
    const on = (map: RoadGraph): RecordedDrives => {
      const matcher = new Matcher(map);
      return new RecordedDrives(
        map,
        trips.map((trip) => ({ ...trip, map, route: edgesOf(piecesAlong(matcher, trip.truth)) })),
      );
    };
    const bare = [...new WholeRoads(graph)].map((road) => ({ ...road, tags: { oneway: road.tags.oneway } }));
    return { withClasses: on(graph), withoutClasses: on(buildGraph(bare, { profile: graph.profile })) };
  }

  /** A trip, thinned afresh. */
  draw(random: Random): TrainingDrive {
    const drive = random.pick(this.drives);
    const fixes = [...drive.trace.lons.keys()].slice(random.below(MOST_SKIPPED_FIXES + 1));
    const isNoisy = random.chance(NOISY.share);
    const recording = {
      periodSeconds: random.pick(isNoisy ? NOISY.periodsSeconds : CLEAN_PERIODS_SECONDS),
      sigmaMetres: isNoisy ? random.between(NOISY.leastMetres, NOISY.mostMetres) : 0,
    };
    return { ...drive, trace: degrade(pickFixes(drive.trace, fixes), recording, random) };
  }
}

/** A recorded drive by some chance, if there are any; else a simulated one. */
export function drawMixed(
  simulated: TrainingDrives,
  recorded: readonly RecordedDrives[],
  recordedShare: number,
  random: Random,
): TrainingDrive {
  return (recorded.length > 0 && random.chance(recordedShare) ? random.pick(recorded) : simulated).draw(
    random,
  );
}
