import { quantile } from '@roadweave/geom';
import { sample, SAMPLE_SIZE } from './fixes/sample.js';
import { MOST_NOISE_METRES, type Motion } from './fixes/motion.js';
import type { Candidate } from './lattice/candidate.js';
import type { NearestRoad } from './nearest-road.js';

/**
 * A second match is worth its time if the first assumed too little noise by this factor; by less if it
 * had to leave the roads or ignore a fix.
 */
const WORTH_REMATCHING = { smoothly: 1.8, strained: 1.3 };
/** This share of normal errors lies within one standard deviation. */
const ONE_SIGMA_SHARE = 0.683;
/** A smooth trace may drift by this much, and a rough one by more; beyond that it is not on the road at all. */
const MOST_DRIFT = { metres: 15, roughnesses: 4 };
/** If this share of a trace follows roads, that part tells its noise, and the rest really is off them. */
const TELLING_SHARE = 0.25;

/** The noise that a match reveals, from how far its fixes lie from the roads; `undefined` if it is as assumed. */
export function reviseNoiseMetres(
  history: readonly Candidate[],
  { noiseMetres, roughnessMetres }: Motion,
  nearest: NearestRoad,
): number | undefined {
  const sampled = (metresOf: (candidate: Candidate) => number): number[] =>
    sample(
      0,
      history.length,
      (at) => (metresOf(history[at]) * noiseMetres) / history[at].observation.noiseMetres,
    );
  const onRoads = sampled((candidate) => (candidate.ignoresObservation ? NaN : candidate.distanceMetres));
  const distances =
    onRoads.length >= TELLING_SHARE * Math.min(SAMPLE_SIZE, history.length)
      ? onRoads
      : sampled(({ observation }) => nearest.metresFrom(observation.lon, observation.lat));
  const mostMetres = MOST_DRIFT.metres + MOST_DRIFT.roughnesses * roughnessMetres || MOST_NOISE_METRES;
  const revealedMetres = Math.min(MOST_NOISE_METRES, mostMetres, quantile(distances, ONE_SIGMA_SHARE));
  const strained = history.some((candidate) => !candidate.isOnRoad || candidate.ignoresObservation);
  return revealedMetres > WORTH_REMATCHING[strained ? 'strained' : 'smoothly'] * noiseMetres
    ? revealedMetres
    : undefined;
}
