import { quantile } from '@roadweave/geom';
import { sample } from './fixes/sample.js';
import type { Candidate } from './lattice/candidate.js';
import type { NearestRoad } from './nearest-road.js';
import { T } from './tune.js';

/** Even a perfect receiver is off the centre line by its lane, and the map is off too. */
const LEAST_NOISE_METRES = T('least', 5);
const MOST_NOISE_METRES = 80;
/** A second match is worth its time if the first assumed too little noise by this factor. */
const WORTH_REMATCHING = T('rematch', 1.4);
/** This share of normal errors lies within one standard deviation. */
const ONE_SIGMA_SHARE = 0.683;
/** What is left of the jitter after smoothing, with a margin for the drift that usually comes with it. */
const SMOOTHED_JITTER_SHARE = T('sj', 0.55);

/** The noise to assume before any road has been looked at. */
export function firstNoiseMetres(jitterMetres: number): number {
  return Math.min(MOST_NOISE_METRES, Math.max(LEAST_NOISE_METRES, SMOOTHED_JITTER_SHARE * jitterMetres));
}

/** The noise that a match reveals, from how far its fixes lie from the roads; `undefined` if it is as assumed. */
export function reviseNoiseMetres(
  history: readonly Candidate[],
  assumedMetres: number,
  nearest: NearestRoad,
): number | undefined {
  const distances = sample(0, history.length, (at) => {
    const candidate = history[at];
    const metres =
      candidate.isOnRoad && !candidate.ignoresObservation
        ? candidate.distanceMetres
        : nearest.metresFrom(candidate.observation.lon, candidate.observation.lat);
    return (metres * assumedMetres) / candidate.observation.noiseMetres;
  });
  const revealedMetres = Math.min(MOST_NOISE_METRES, quantile(distances, ONE_SIGMA_SHARE));
  return revealedMetres > WORTH_REMATCHING * assumedMetres ? revealedMetres : undefined;
}
