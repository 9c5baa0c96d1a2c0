import { Candidate } from '../lattice/candidate.js';
import type { Decoder } from '../lattice/decoder.js';
import { MOST_FLOUNDERING_SECONDS } from '../trip-reader.js';
import type { LiveObservation } from './observer.js';

/**
 * Round a tunnel a receiver guesses, and its guesses look like driving off the roads. So a break in the route is
 * held back for a while: if it has an outage, and a road leads to where the route resumes, they were outliers.
 */
export class OutageBridge {
  private lastOnRoad?: Candidate;
  private held: Candidate[] = [];

  constructor(private readonly decoder: Decoder) {}

  /** Takes settled candidates, and gives those that need not be held back. */
  pass(candidates: readonly Candidate[], slackSeconds: number): Candidate[] {
    return candidates.flatMap((candidate) => {
      const { lastOnRoad, held } = this;
      if (candidate.ignoresObservation) return candidate;
      held.push(candidate);
      const isRecent =
        lastOnRoad &&
        candidate.observation.seconds - lastOnRoad.observation.seconds <= MOST_FLOUNDERING_SECONDS;
      if (!candidate.isOnRoad) return isRecent ? [] : this.release();

      const hasOutage =
        !candidate.path && held.some(({ observation }) => (observation as LiveObservation).followsOutage);
      const bridged = lastOnRoad && hasOutage && this.bridge(lastOnRoad, candidate, slackSeconds);
      const passed = this.release();
      this.lastOnRoad = candidate;
      return bridged || passed;
    });
  }

  /** Gives up on bridging what is held. */
  release(): Candidate[] {
    this.lastOnRoad = undefined;
    return this.held.splice(0);
  }

  private bridge(from: Candidate, to: Candidate, slackSeconds: number): Candidate | undefined {
    const beam = { onRoads: [from], offRoad: Candidate.offRoad(undefined, from.observation, Infinity) };
    const observation = { ...to.observation, followsGap: true };
    const { onRoads } = this.decoder.advance(beam, observation, slackSeconds);
    const bridged = onRoads.find(
      ({ path, edge, ignoresObservation }) => path && edge === to.edge && !ignoresObservation,
    );
    bridged?.forgetHistory();
    return bridged;
  }
}
