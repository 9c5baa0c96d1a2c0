import { beforeAll, expect, it } from '@jest/globals';
import { Matcher, meanRouteAccuracy, measureOverlap, roadLinesOf } from '@roadweave/matcher';
import { packModel, unpackModel, useBackend } from '@roadweave/model';
import { buildGraph } from '@roadweave/roadgraph';
import { generateTown, Random, simulateDrives } from '@roadweave/simulate';
import { identityOf } from '../models/network-identity.js';
import { Fleet } from './fleet.js';
import { LatticeModel, shippedModel } from './lattice-model.js';
import { trainPlaceTokenizer } from './place-tokenizer.js';
import { pretrain } from './pretraining.js';
import { TrainingDrives } from './training-drives.js';

// The shipped model has seen no town of this size or seed.
const graph = buildGraph(generateTown({ seed: 5, blocks: 30, blockMetres: 150 }));
const tracesAt = (periodSeconds, count) =>
  [...simulateDrives(graph, { count, periodSeconds })].map(({ trace }) => trace);
const sparse = tracesAt(45, 40);
let drives;
beforeAll(async () => {
  await useBackend('wasm');
  drives = new TrainingDrives([{ graph, journeyCount: 150 }], 9);
}, 60_000);

function scoresOn(samples, matcherOn) {
  const overlaps = drives.maps.flatMap((map) => {
    const own = samples.filter((sample) => sample.map === map);
    const matches = matcherOn(map).matchAll(own.map(({ trace }) => trace));
    return matches.map((match, at) => measureOverlap([own[at].truth], roadLinesOf(match)));
  });
  return meanRouteAccuracy(overlaps);
}

const roadsBy = (matcher) => matcher.matchAll(sparse).map(({ parts }) => parts.map(({ roads }) => roads));

it('finds nearly the routes of hmm while untrained', () => {
  const [own, likeliest] = [LatticeModel.untrained(1).matcherOn(graph), new Matcher(graph)].map((matcher) =>
    matcher.matchAll(sparse).map(roadLinesOf),
  );

  expect(meanRouteAccuracy(own.map((lines, at) => measureOverlap(likeliest[at], lines)))).toBeGreaterThan(
    0.99,
  );
});

it('matches a trace alike alone and in any batch', () => {
  const matcher = LatticeModel.restore(graph, shippedModel()).matcherOn(graph);
  const traces = [...sparse.slice(0, 10), ...tracesAt(10, 5)];

  expect(matcher.matchAll(traces)).toEqual(traces.map((trace) => matcher.match(trace)));
});

it('ships a model that keeps up with hmm on sparse drives in a town that it never saw', () => {
  const random = new Random(3);
  const samples = Array.from({ length: 400 }, () =>
    drives.draw(random, { reception: 'open', periodSeconds: 90 }),
  );
  const model = LatticeModel.restore(graph, shippedModel());

  expect(scoresOn(samples, (map) => model.matcherOn(map))).toBeGreaterThan(
    scoresOn(samples, (map) => new Matcher(map)) - 0.005,
  );
  expect(roadsBy(model.matcherOn(graph))).not.toEqual(roadsBy(new Matcher(graph)));
});

it('learns the same weights from the same seed, and others from another', async () => {
  const weightsFrom = async (seed) => {
    const model = LatticeModel.untrained(1);
    expect([...pretrain(model, drives, [], 2, seed)]).toEqual([0.5, 1]);
    return packModel(await model.contents());
  };
  const first = await weightsFrom(1);

  expect((await weightsFrom(1)).equals(first)).toBe(true);
  expect((await weightsFrom(2)).equals(first)).toBe(false);
}, 60_000);

it("saves a fleet's model with its tokens and habits", async () => {
  const fleet = new Fleet(graph, new Matcher(graph));
  fleet.addDense(tracesAt(5, 40));
  const places = trainPlaceTokenizer(fleet.training.map(({ trace }) => trace));
  const model = LatticeModel.extend(shippedModel(), {
    network: identityOf(graph, 'town'),
    places,
    habits: fleet.habits,
  });
  const saved = unpackModel(packModel(await model.contents()), 'm.rwm');
  const matchesBy = (own) => own.matcherOn(graph).matchAll(sparse);

  expect(matchesBy(LatticeModel.restore(graph, saved))).toEqual(matchesBy(model));
  expect(matchesBy(model)).not.toEqual(matchesBy(LatticeModel.extend(shippedModel())));
  saved.arrays.weights.at(-1).fill(0.5);
  expect(matchesBy(LatticeModel.restore(graph, saved))).not.toEqual(matchesBy(model));
});
