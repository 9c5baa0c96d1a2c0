import { setImmediate } from 'node:timers/promises';
import type { Trace } from '@roadweave/core';
import { isolating, Matcher } from '@roadweave/matcher';
import type { ModelContents } from '@roadweave/model';
import type { RoadGraph } from '@roadweave/roadgraph';
import type { FleetHabits } from '../lattice/fleet-habits.js';
import { chooseTrust } from './choose-trust.js';
import { excerptsOf } from './excerpts.js';
import { FleetPace } from './fleet-pace.js';
import { type ProbableStep, probableStepsOf } from './probable-steps.js';
import { seenHabits } from './seen-habits.js';
import type { SelfTaughtDescription } from './self-taught-matcher.js';
import { type TimedRoute, timedRoutesOf } from './timed-routes.js';
import { trustingMatcher } from './trusting-matcher.js';

/** The program's timers run after each so many excerpts. */
const EXCERPTS_AT_ONCE = 100;

/** What the matcher found for one trip. */
interface Route {
  likeliest: TimedRoute[];
  steps: ProbableStep[];
}

/** Learns a fleet's roads, turns and pace from its traces alone, however sparse they are. */
export async function teachFromTraces(
  graph: RoadGraph,
  traces: Iterable<Trace>,
  onProgress?: (shareDone: number) => void,
): Promise<ModelContents<SelfTaughtDescription>> {
  const excerpts = excerptsOf(traces);
  const routesBy = async (matcher: Matcher, shareBefore: number): Promise<Route[][]> => {
    const routes: Route[][] = [];
    for (const excerpt of excerpts) {
      // A trace on which the matcher fails teaches nothing. Matching it reports the failure.
      const [own] = isolating(
        [excerpt],
        () => [
          matcher.decode(excerpt).map(({ history }) => ({
            likeliest: timedRoutesOf(graph, history),
            steps: probableStepsOf(graph, history),
          })),
        ],
        () => [],
      );
      if (routes.push(own) % EXCERPTS_AT_ONCE > 0) continue;
      onProgress?.(shareBefore + routes.length / excerpts.length / 2);
      await setImmediate();
    }
    return routes;
  };
  const habitsOf = (routes: readonly Route[][]): FleetHabits =>
    seenHabits(
      graph,
      routes.flat().map(({ steps }) => steps),
    );

  let routes = await routesBy(new Matcher(graph), 0);
  const trial = chooseTrust(graph, excerpts, (isAside) => habitsOf(routes.filter((_, at) => !isAside(at))));
  if (trial.trust > 0) {
    routes = await routesBy(trustingMatcher(graph, habitsOf(routes), trial.trust), 0.5);
  }
  onProgress?.(1);
  return {
    description: { head: 'self-taught', ...trial },
    arrays: {
      habits: habitsOf(routes).save(),
      pace: FleetPace.fit(
        graph,
        routes.flat().flatMap(({ likeliest }) => likeliest),
      ).save(),
    },
  };
}
