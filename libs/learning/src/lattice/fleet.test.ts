import { expect, it } from '@jest/globals';
import { Matcher } from '@roadweave/matcher';
import { buildGraph } from '@roadweave/roadgraph';
import { generateTown, pickFixes, simulateDrives } from '@roadweave/simulate';
import { FleetHabits } from './fleet-habits.js';
import { Fleet } from './fleet.js';

const graph = buildGraph(generateTown());
const drivesAt = (periodSeconds) => [...simulateDrives(graph, { count: 10, periodSeconds })];
const newFleet = () => new Fleet(graph, new Matcher(graph));

it('holds out every fifth trip, and keeps it out of the habits', () => {
  const fleet = newFleet();
  fleet.addDense(drivesAt(5).map(({ trace }) => trace));
  const driven = new Set(fleet.training.flatMap(({ route }) => route.flat()));
  const unseen = fleet.heldOut.flatMap(({ route }) => route.flat()).filter((edge) => !driven.has(edge));

  expect(fleet.heldOut.map(({ trace }) => trace.id)).toEqual(['drive-5', 'drive-10']);
  expect(new Set(unseen.map((edge) => fleet.habits.roadRarity(edge)))).toEqual(new Set([1]));
});

it('takes a sparse trace only with its truth', () => {
  const [guessing, told] = [newFleet(), newFleet()];
  guessing.addDense(drivesAt(60).map(({ trace }) => trace));
  for (const { trace, truth } of drivesAt(30)) told.addWithTruth(trace, [truth]);

  expect([guessing.tripCount, guessing.unusedCount, told.tripCount]).toEqual([0, 10, 10]);
});

it("cuts a vehicle's day into trips, also if it is saved newest first", () => {
  const traces = drivesAt(5).map(({ trace }, at) => ({
    ...trace,
    times: trace.times.map((time) => time + 7200 * at),
  }));
  const joined = (column) => Float64Array.from(traces.flatMap((trace) => [...trace[column]]));
  const day = { id: 'van', lons: joined('lons'), lats: joined('lats'), times: joined('times') };
  const fleet = newFleet();

  fleet.addDense([pickFixes(day, [...day.lons.keys()].reverse())]);

  expect(fleet.tripCount).toBe(10);
});

it('finds a turn the more surprising, the more trips went another way', () => {
  const habits = new FleetHabits(graph);
  habits.count([[1, 2]], 7);
  habits.count([[1, 3]], 1);
  const surprises = (own) => [2, 3, 4].map((next) => own.turnSurprise(1, next));

  expect(surprises(habits)).toEqual([0, Math.log(8 / 2), Math.log(8 / 1)]);
  expect(habits.turnSurprise(5, 6)).toBe(0);
  expect(surprises(FleetHabits.restore(graph, habits.save()))).toEqual(surprises(habits));
  habits.count([[1, 2]], -7);
  expect(surprises(habits)).toEqual([Math.log(2), 0, Math.log(2)]);
});
