import type { Drive, Span } from './fixes/drive.js';
import { outageTest } from './fixes/leaps.js';
import { type Observation, observe } from './fixes/observations.js';
import type { Motion } from './fixes/motion.js';
import type { Candidate } from './lattice/candidate.js';
import type { NearestRoad } from './nearest-road.js';
import { reviseNoiseMetres } from './noise.js';
import { cutIntoStretches, type Stretch } from './route/stretches.js';

/** What chooses a route. All else, from thinning the fixes to the results, is the same for any. */
export interface RouteDecoder {
  /** One candidate for each observation, each linked to the one before. */
  decode(observations: readonly Observation[], slackSeconds: number): Candidate[];
}

/** How one trip is explained. */
export interface Reading {
  stretches: Stretch[];
  /** The points within road stretches that had no say in the route. */
  ignoredPoints: number[];
}

/** Noise that was much underestimated hides part of itself, so the estimate is refined a few times. */
const MOST_REMATCHES = 3;
/** A receiver flounders for at most this long when it loses and regains the sky. */
export const MOST_FLOUNDERING_SECONDS = 180;

/** The first decoding of each trip of a drive, and the noise that it assumed. */
export interface Draft {
  histories: Candidate[][];
  noiseMetres: number;
}

/** Decodes trips, and decodes them again where the first result shows that an assumption was wrong. */
export class TripReader {
  constructor(
    private readonly decoder: RouteDecoder,
    private readonly nearest: NearestRoad,
  ) {}

  draft(drive: Drive, motion: Motion, trips: readonly Span[]): Draft {
    for (let assumed = motion, rematches = 0; ; rematches++) {
      const histories = trips.map((trip) =>
        this.decoder.decode(observe(drive, assumed, trip), drive.slackSeconds),
      );
      const whole = histories.length === 1 ? histories[0] : histories.flat();
      const noiseMetres = rematches < MOST_REMATCHES && reviseNoiseMetres(whole, assumed, this.nearest);
      if (!noiseMetres) return { histories, noiseMetres: assumed.noiseMetres };
      assumed = { ...motion, noiseMetres };
    }
  }

  /**
   * Round a tunnel a receiver guesses, and its guesses look like driving off the roads. Where they break a route,
   * it is tried without them; if it then holds together, they were outliers.
   */
  read(history: Candidate[], drive: Drive): Reading {
    const first = readingOf(history, drive, []);
    const guesses = breaksAtOutages(first.stretches, drive);
    if (guesses.length === 0) return first;

    const guessed = new Set(guesses);
    const trusted = history.map(({ observation }) => observation).filter(({ point }) => !guessed.has(point));
    const second = readingOf(this.decoder.decode(trusted, drive.slackSeconds), drive, guesses);
    return onRoads(second.stretches).length < onRoads(first.stretches).length ? second : first;
  }
}

const onRoads = (stretches: readonly Stretch[]): Stretch[] => stretches.filter(({ kind }) => kind === 'road');

function readingOf(history: readonly Candidate[], drive: Drive, leftOut: readonly number[]): Reading {
  const ignoredPoints = [...leftOut];
  for (const step of history) if (step.ignoresObservation) ignoredPoints.push(step.observation.point);
  return { stretches: cutIntoStretches(history, drive), ignoredPoints };
}

/** The points between road stretches that an outage, and little else, keeps apart. */
function breaksAtOutages(stretches: readonly Stretch[], drive: Drive): number[] {
  if (stretches.length < 2) return [];
  const isOutageAfter = outageTest(drive);
  return onRoads(stretches).flatMap(({ first: resumed }, at, all) => {
    if (at === 0) return [];
    const steps = Array.from({ length: resumed - all[at - 1].last }, (_, step) => all[at - 1].last + step);
    const flounders =
      steps.length * (drive.periodSeconds || 1) <= MOST_FLOUNDERING_SECONDS && steps.some(isOutageAfter);
    return flounders ? steps.slice(1) : [];
  });
}
