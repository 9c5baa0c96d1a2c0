import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { Decoder } from '../lattice/decoder.js';
import { Matcher } from '../matcher.js';
import { drive, grid, noisy, outline, scene } from '../testing/scene.js';
import { contestsOf, weighArcs } from './contest.js';
import { EdgeChances } from './edge-chances.js';

const historyOn = ({ matcher, traceOf }, fixes) => matcher.decode(traceOf(fixes))[0].history;
const eastward = (easts, seconds) => easts.map((east, at) => ({ at: [east, 0], time: seconds * at }));

/** Every way through a contest, as its arcs. */
const waysFrom = (arcs, place) =>
  place === 0
    ? [[]]
    : arcs
        .filter(({ from }) => from === place)
        .flatMap((arc) => waysFrom(arcs, arc.to).map((rest) => [arc, ...rest]));

const town = scene(grid(6, 120));

it('gives each arc the share of all ways that take it', () => {
  let arcCount = 0;
  fc.assert(
    fc.property(fc.nat(1000), (seed) => {
      const fixes = drive('10,0 240,0 240,360 600,360', { periodSeconds: 30 });
      for (const { arcs, start } of contestsOf(historyOn(town, noisy(fixes, seed, { jitterMetres: 20 })))) {
        const ways = waysFrom(arcs, start);
        const oddsOf = (some) =>
          some.reduce((sum, way) => sum + Math.exp(-way.reduce((nats, arc) => nats + arc.nats, 0)), 0);
        for (const arc of arcs) {
          expect(arc.chance).toBeCloseTo(oddsOf(ways.filter((way) => way.includes(arc))) / oddsOf(ways), 6);
          arcCount++;
        }
      }
    }),
    { seed: 1, numRuns: 20 },
  );
  expect(arcCount).toBeGreaterThan(100);
});

it('doubts half of the stretch on which two equal ways differ, and nothing else', () => {
  const fork = scene({
    in: '-900,0 0,0',
    north: '0,0 400,300 800,0',
    south: '0,0 400,-300 800,0',
    out: '800,0 1700,0',
  });

  const history = historyOn(fork, eastward([-800, -100, 900, 1600], 100));

  expect(history.map(({ doubtMetres }) => Math.abs(Math.round(doubtMetres / 10) * 10))).toEqual([
    0, 0, 500, 0,
  ]);
});

it('keeps a way that fits the time from losing to a shorter one that does not', () => {
  const roads = scene({
    in: ['-5000,0 0,0', { maxspeed: '130' }],
    lane: ['0,0 4000,0', { maxspeed: '70' }],
    bypass: ['0,0 2000,30 4000,0', { maxspeed: '130' }],
    out: ['4000,0 9000,0', { maxspeed: '130' }],
  });
  const outlineAt = (seconds) => outline(roads.match(eastward([-4300, -100, 4100, 8300], seconds)));

  expect(outlineAt(300)).toBe('in lane out');
  expect(outlineAt(100)).toBe('in bypass out');
});

it('prefers a road that several ways share to the single likeliest way', () => {
  // Each way by the south is a little longer than the north, but there are four.
  const roads = scene({
    in: '-900,0 0,0',
    north: '0,0 400,300 800,0',
    south: '0,0 380,-285',
    onward: '420,-285 800,0',
    ...Object.fromEntries(
      [10, 12, 14, 16].map((dip) => [`link${dip}`, `380,-285 400,${-290 - dip} 420,-285`]),
    ),
    out: '800,0 1700,0',
  });
  const history = historyOn(roads, eastward([-800, -100, 900, 1600], 100));
  const [contest] = contestsOf(history);
  const isNorth = ({ path }) => path.some((edge) => roads.graph.roadId(roads.graph.roadOf(edge)) === 'north');
  for (const arc of contest.arcs) arc.nats = isNorth(arc.step) ? 0 : 0.5;
  weighArcs(contest);
  expect(isNorth(history[2])).toBe(true);

  new EdgeChances(roads.graph).chooseSurest(contest, history);

  expect(isNorth(history[2])).toBe(false);
  expect(history[3].previous).toBe(history[2]);
});

it('finds the same history and doubts in a trip that is long enough to reuse its labels', () => {
  const lap = '0,0 600,0 600,600 0,600';
  const fixes = noisy(drive(`${new Array(150).fill(lap).join(' ')} 0,0`, { periodSeconds: 40 }), 1, {
    jitterMetres: 15,
  });
  const decoder = new Decoder(town.graph);
  const observations = new Matcher(town.graph)
    .decode(town.traceOf(fixes))[0]
    .history.map(({ observation }) => observation);
  const summary = (history) => history.map(({ path, doubtMetres }) => [path, Math.round(doubtMetres)]);

  const whole = summary(decoder.decode(observations, 1));

  expect(observations.length).toBeGreaterThan(800);
  for (let first = 0; first + 60 < observations.length; first += 40) {
    const excerpt = summary(decoder.decode(observations.slice(first, first + 60), 1));
    expect(excerpt.slice(10, 50)).toEqual(whole.slice(first + 10, first + 50));
  }
});
