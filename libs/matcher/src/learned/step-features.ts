import { norm } from '@roadweave/geom';
import { PROFILES, type RoadGraph } from '@roadweave/roadgraph';
import type { Candidate } from '../lattice/candidate.js';
import { PathSummary } from '../lattice/path-summary.js';
import { metresApart } from '../lattice/step-costs.js';

/** The features of a step itself. The first few are also averaged over its trip, and those means follow. */
const OWN_COUNT = 24;
const AVERAGED_COUNT = 9;
/** Stored models depend on the number, order and scale of the features. */
export const STEP_FEATURE_COUNT = OWN_COUNT + AVERAGED_COUNT + 3;

/** Grows like a logarithm from 0, and is about 1 at `usual`. */
export const squash = (value: number, usual: number): number =>
  value > 0 ? 0.6 * Math.log(1 + (4 * value) / usual) : 0;

/**
 * Describes each step of a first decoding to a model: what the fixes do, how well the route fits them,
 * and what kind of road it takes. Nothing depends on where on Earth it is, or which way is north.
 */
export class StepFeatures {
  private readonly path: PathSummary;

  constructor(private readonly graph: RoadGraph) {
    this.path = new PathSummary(graph);
  }

  /** A row of {@link STEP_FEATURE_COUNT} for each step. */
  of(history: readonly Candidate[], slackSeconds: number, roughnessMetres: number): Float32Array {
    const rows = new Float32Array(history.length * STEP_FEATURE_COUNT);
    const shared = new Float32Array(STEP_FEATURE_COUNT - OWN_COUNT);
    for (let at = 0; at < history.length; at++) {
      const first = at * STEP_FEATURE_COUNT;
      this.describe(history[at], history[at + 1], rows, first);
      for (let each = 0; each < AVERAGED_COUNT; each++) shared[each] += rows[first + each] / history.length;
    }
    shared.set(
      [
        squash(roughnessMetres, 30),
        squash(slackSeconds - 1, 30),
        Number(!PROFILES[this.graph.profile].motorised),
      ],
      AVERAGED_COUNT,
    );
    for (let at = 0; at < history.length; at++) rows.set(shared, at * STEP_FEATURE_COUNT + OWN_COUNT);
    return rows;
  }

  private describe(step: Candidate, next: Candidate | undefined, rows: Float32Array, write: number): void {
    const { observation, previous = step } = step;
    const before = previous.observation;
    const after = next?.observation ?? observation;
    const path = this.path.of(step);
    const straightMetres = metresApart(before, observation);
    const seconds = observation.seconds - before.seconds;
    const offsetChangeMetres = norm(
      step.offsetEastMetres - previous.offsetEastMetres,
      step.offsetNorthMetres - previous.offsetNorthMetres,
    );
    const onward =
      (observation.eastMetres - before.eastMetres) * (after.eastMetres - observation.eastMetres) +
      (observation.northMetres - before.northMetres) * (after.northMetres - observation.northMetres);
    const perMetre = 1 / (path.metres + 1);

    rows[write++] = squash(step.isOnRoad ? step.distanceMetres : 50, 8);
    rows[write++] = squash(offsetChangeMetres, 8);
    rows[write++] = squash((path.metres - straightMetres) / (straightMetres + 50), 0.2);
    rows[write++] = squash(straightMetres / (seconds + 1), 10);
    rows[write++] = squash(path.squareRightAngles * perMetre, 1 / 500);
    rows[write++] = squash(path.junctions * perMetre, 1 / 100);
    rows[write++] = 2 * path.minorMetres * perMetre;
    rows[write++] = squash(path.usualSeconds / (seconds + 1), 0.7);
    rows[write++] = squash(path.uTurns, 0.5);

    rows[write++] = squash(straightMetres, 300);
    rows[write++] = squash(seconds, 30);
    rows[write++] = Number(Number.isNaN(seconds));
    rows[write++] = squash(observation.noiseMetres - 4, 10);
    rows[write++] = Number(observation.point > before.point + 1);
    rows[write++] = Number(observation.headingDegrees >= 0);
    rows[write++] = 1 - onward / (straightMetres * metresApart(observation, after)) || 0;
    rows[write++] = path.oneWayMetres * perMetre;
    rows[write++] = path.irregularMetres * perMetre;
    rows[write++] = squash(step.doubtMetres * perMetre, 0.2);
    rows[write++] = Number(step.ignoresObservation);
    rows[write++] = Number(!step.followsRoads);
    rows[write++] = Number(previous === step);
    rows[write++] = Number(!next);
    // Tells a step from the padding of a window.
    rows[write] = 1;
  }
}
