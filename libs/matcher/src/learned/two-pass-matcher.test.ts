import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { Factor, FACTOR_NAMES } from '../lattice/factors.js';
import { contestsOf } from '../posterior/contest.js';
import { drive, grid, noisy, outline, scene } from '../testing/scene.js';
import { STEP_FEATURE_COUNT } from './step-features.js';
import { LatticeGradients } from './lattice-gradients.js';
import { PATH_FEATURE_COUNT } from './path-features.js';
import { setOutputs, TwoPassMatcher } from './two-pass-matcher.js';
import { OUTPUT_COUNT } from './weighing-decoder.js';

const WIDTH = FACTOR_NAMES.length;
/** A model that gives only factors, as those of format 2 do, unless it is told to weigh paths too. */
const weighing =
  (outputAt, pathWeightCount = 0) =>
  (trips) => {
    const width = WIDTH + pathWeightCount;
    for (const trip of trips) {
      const outputs = new Float32Array(trip.observations.length * width);
      setOutputs(
        trip,
        outputs.map((_, at) => outputAt(at % width, at)),
        pathWeightCount,
      );
    }
  };

/** Between two fixes, a short way with four turns at junctions, and a longer one without. */
const fork = scene({
  in: '-900,0 0,0',
  out: '800,0 1700,0',
  zigzag: '0,0 100,0 150,-50 650,-50 700,0 800,0',
  sweep: '0,0 100,20 400,300 700,20 800,0',
  ...Object.fromEntries(
    ['100,0', '150,-50', '650,-50', '700,0'].map((at) => [at, `${at} ${at.split(',')[0]},-80`]),
  ),
});
const acrossFork = fork.traceOf(
  [-800, -100, 900, 1600].map((east, at) => ({ at: [east, 0], time: 100 * at })),
);
const edgesOn = (road) =>
  ['in', road, 'out'].flatMap((id) =>
    [...fork.graph.arrays.edgeHead.keys()].filter(
      (edge) => edge % 2 === 0 && fork.graph.roadId(fork.graph.roadOf(edge)) === id,
    ),
  );

const town = scene(grid(6, 120));
const wanderings = fc
  .tuple(
    fc.array(fc.constantFrom([0, 120], [120, 0], [-120, 0], [0, -120]), { minLength: 3, maxLength: 40 }),
    fc.constantFrom(1, 10, 40),
    fc.nat(1000),
  )
  .map(([moves, periodSeconds, seed]) => {
    let at = [360, 360];
    // Some wander beyond the town, and so off the roads.
    const line = [at, ...moves.map((move) => (at = [at[0] + move[0], at[1] + move[1]]))].join(' ');
    return town.traceOf(noisy(drive(line, { periodSeconds }), seed, { swayMetres: 8, jitterMetres: 10 }));
  });

it('finds the routes of hmm if the model changes nothing', () => {
  const matcher = new TwoPassMatcher(
    town.graph,
    weighing(() => 0),
  );
  fc.assert(
    fc.property(wanderings, (trace) =>
      expect(outline(matcher.match(trace))).toBe(outline(town.matcher.match(trace))),
    ),
    { seed: 1, numRuns: 60 },
  );
});

it('takes the way that the factors favour', () => {
  const favouring = (logarithm) =>
    new TwoPassMatcher(
      fork.graph,
      weighing((factor) => (factor === Factor.turn ? logarithm : 0)),
    );

  expect(outline(favouring(-4).match(acrossFork))).toBe('in zigzag out');
  expect(outline(favouring(1).match(acrossFork))).toBe('in sweep out');
});

it.each([
  ['factors and weights', 0],
  ['weights', WIDTH],
])('keeps every road part connected, whatever the %s', (_, first) => {
  const matcher = new TwoPassMatcher(
    town.graph,
    weighing((output, at) => (output < first ? 0 : 1.5 * Math.sin(at * at)), PATH_FEATURE_COUNT),
  );
  const { edgeHead } = town.graph.arrays;
  fc.assert(
    fc.property(wanderings, (trace) => {
      for (const pieces of matcher.match(trace, { fixes: true, pieces: true }).fixes.pieces) {
        expect(pieces.slice(1).map(({ edge }) => edgeHead[edge ^ 1])).toEqual(
          pieces.slice(0, -1).map(({ edge }) => edgeHead[edge]),
        );
      }
    }),
    { seed: 2, numRuns: 60 },
  );
});

it('does not leave roads that fit, however dear the factors make them', () => {
  const matcher = new TwoPassMatcher(
    fork.graph,
    weighing((factor) => (factor === Factor.twoWayRoad ? 4 : 0)),
  );

  expect(matcher.match(acrossFork).parts.map(({ kind }) => kind)).toEqual(['road']);
});

it('does not leave roads that fit, however much the weights favour that', () => {
  // It strays so far that leaving the roads is a close rival.
  const trace = town.traceOf(noisy(drive('0,120 0,0 120,0 120,-60 360,-60 360,0 600,0 600,360'), 1));
  const favouringOffRoad = new TwoPassMatcher(
    town.graph,
    weighing((output) => (output === WIDTH + 1 ? -5 : 0), PATH_FEATURE_COUNT),
  );

  expect(outline(favouringOffRoad.match(trace))).toBe(outline(town.matcher.match(trace)));
});

it('describes every step in finite numbers, with a clock or without', () => {
  const matcher = new TwoPassMatcher(
    town.graph,
    weighing(() => 0),
  );
  fc.assert(
    fc.property(wanderings, fc.boolean(), (trace, isTimed) => {
      const [{ features, observations }] = matcher.describe({
        ...trace,
        times: trace.times.map((time) => (isTimed ? time : NaN)),
      });
      expect(features).toHaveLength(observations.length * STEP_FEATURE_COUNT);
      expect(features.every((value) => Math.abs(value) < 10)).toBe(true);
    }),
    { seed: 3, numRuns: 50 },
  );
});

it('prices each rival as the search did', () => {
  const gradients = new LatticeGradients(town.graph);
  const [trip] = new TwoPassMatcher(town.graph, () => undefined).describe(
    town.traceOf(noisy(drive('10,0 240,0 240,300 240,240 600,240 600,500', { periodSeconds: 25 }), 1)),
  );
  trip.open.fill(1);
  weighing((_, at) => 0.5 * Math.sin(at))([trip]);

  const arcs = contestsOf(gradients.decode(trip.observations, trip.slackSeconds)).flatMap(({ arcs }) => arcs);

  expect(arcs.filter(({ step }) => step.nextRival).length).toBeGreaterThan(1);
  for (const { step, ownNats } of arcs) {
    expect(gradients.price(step, trip.slackSeconds)).toBeCloseTo(ownNats, 4);
  }
});

const describeFork = () => {
  const [trip] = new TwoPassMatcher(fork.graph, () => undefined).describe(acrossFork);
  weighing(() => 0, PATH_FEATURE_COUNT)([trip]);
  return trip;
};

it.each([
  ['zigzag', 1],
  ['sweep', -1],
])('tells which way to change the cost of turns when the truth is the %s', (road, sign) => {
  const { observations, slackSeconds } = describeFork();

  const gradient = new LatticeGradients(fork.graph).ofAll(observations, slackSeconds, edgesOn(road));

  expect(Math.sign(gradient[2 * OUTPUT_COUNT + Factor.turn])).toBe(sign);
  expect(Math.sign(gradient[2 * OUTPUT_COUNT + Factor.detour])).toBe(-sign);
  expect(gradient.subarray(0, 2 * OUTPUT_COUNT).every((slope) => slope === 0)).toBe(true);
});

it.each(['zigzag', 'sweep'])('takes the %s, and is surer of it, with path weights that learnt it', (road) => {
  const gradient = new LatticeGradients(fork.graph).ofPathWeights(describeFork().history, edgesOn(road));
  const largest = Math.max(...gradient.map(Math.abs));
  const matcher = new TwoPassMatcher(
    fork.graph,
    weighing((_, at) => (-2 * gradient[at]) / largest, PATH_FEATURE_COUNT),
  );

  const match = matcher.match(acrossFork);

  expect(outline(match)).toBe(`in ${road} out`);
  expect(match.parts[0].confidence).toBeGreaterThan(fork.matcher.match(acrossFork).parts[0].confidence);
});
