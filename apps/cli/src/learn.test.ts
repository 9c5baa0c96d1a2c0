import { expect, it } from '@jest/globals';
import { commandLine } from './testing/command-line.js';

const degrees = ([east, north]) => [1 + east / 111_195, north / 111_195];
const line = (id, points) => ({
  type: 'Feature',
  properties: { id },
  geometry: { type: 'LineString', coordinates: points.map(degrees) },
});

/** A road through eight villages, a kilometre apart. Each has a high street, and a bypass that is a little longer. */
const villages = Array.from({ length: 8 }, (_, village) => 1000 * village);
const ROADS = villages.flatMap((east) => [
  line(`street ${east}`, [
    [east, 0],
    [east + 500, 0],
  ]),
  line(`bypass ${east}`, [
    [east, 0],
    [east + 250, 90],
    [east + 500, 0],
  ]),
  line(`road ${east}`, [
    [east + 500, 0],
    [east + 1000, 0],
  ]),
]);
const mapOf = (features) => JSON.stringify({ type: 'FeatureCollection', features });

/** The fleet takes 80 s for each village, and 20 s from one to the next. */
const eastAt = (seconds) =>
  1000 * Math.floor(seconds / 100) +
  (seconds % 100 < 80 ? 6.25 * (seconds % 100) : 25 * (seconds % 100) - 1500);
const fixesOf = (id, periodSeconds, firstSecond, takesBypass) =>
  Array.from({ length: Math.ceil((800 - firstSecond) / periodSeconds) }, (_, fix) => {
    const seconds = firstSecond + fix * periodSeconds;
    const east = eastAt(seconds);
    const north = takesBypass ? Math.max(0, 90 - 0.36 * Math.abs((east % 1000) - 250)) : 0;
    return [id, 1.7e9 + seconds, ...degrees([east, north])].join();
  });
const fleetOf = (takesBypass, more = []) =>
  [
    'trace,time,lon,lat',
    ...Array.from({ length: 120 }, (_, trip) => fixesOf(trip, 130, trip, takesBypass)).flat(),
    ...more,
  ].join('\n');

const { read, roadweave } = commandLine({
  'map.geojson': mapOf(ROADS),
  'newer.geojson': mapOf([
    line('new', [
      [0, 0],
      [0, -300],
    ]),
    ...ROADS,
  ]),
  'wider.geojson': mapOf([
    ...ROADS,
    line('lane', [
      [0, 0],
      [0, -12_000],
    ]),
  ]),
  'stray.csv': fleetOf(
    true,
    [0, 1, 2, 3, 4].map((fix) => ['odd', 1.7e9 + 180 * fix, ...degrees([0, -500 - 2700 * fix])].join()),
  ),
  'fleet.csv': fleetOf(true),
  'mixed.csv': fleetOf(true, fixesOf('odd', 5, 0, false)),
  'direct.csv': fleetOf(false),
});
const run = (words) => roadweave(...words.split(' '));
const routesBy = (words) => JSON.parse(run(words).stdout).features.map(({ properties }) => properties);
const streetCount = (routes) =>
  routes.flatMap(({ roads }) => roads).filter((road) => road.startsWith('street')).length;

it('suggests --learn, which finds the roads that the fleet takes between its fixes', () => {
  const [plain, learnt] = ['', ' --learn'].map((option) => run(`match map.geojson fleet.csv${option}`));

  expect([plain.stderr, learnt.stderr]).toEqual([
    expect.stringContaining('--learn'),
    expect.not.stringContaining('--learn'),
  ]);
  expect(plain.stdout.match(/street/g).length).toBeGreaterThan(100);
  expect(learnt.stdout).not.toContain('street');
  expect(run('match map.geojson fleet.csv --learn --threads 2').stdout).toBe(learnt.stdout);
});

it("believes a dense trace over the fleet's habits", () => {
  expect(
    streetCount(routesBy('match map.geojson mixed.csv --learn').filter(({ trace }) => trace === 'odd')),
  ).toBe(8);
});

it("places a track by the fleet's pace", () => {
  const [even, paced] = ['', ' --learn'].map((option) => {
    run(`match map.geojson direct.csv --track track.csv --every 10${option}`);
    const [names, ...rows] = read('track.csv')
      .trim()
      .split('\n')
      .map((row) => row.split(','));
    const errors = rows.map((row) => {
      const seconds = Date.parse(row[names.indexOf('time')]) / 1000 - 1.7e9;
      return Math.abs((row[names.indexOf('lon')] - 1) * 111_195 - eastAt(seconds));
    });
    return errors.reduce((sum, error) => sum + error) / errors.length;
  });

  expect(paced).toBeLessThan(0.6 * even);
});

it('trains on sparse traces alone, and the model serves a newer map too', () => {
  expect(run('train map.geojson --traces fleet.csv -o fleet').stderr).toContain(
    'Saved the self-taught model',
  );

  expect(routesBy('match map.geojson fleet.csv --model fleet')).toEqual(
    routesBy('match map.geojson fleet.csv --learn'),
  );
  expect(streetCount(routesBy('match newer.geojson fleet.csv --model fleet'))).toBe(0);
});

it('trusts no habits where they find no more hidden fixes, and then keeps an earlier model', () => {
  expect(run('train map.geojson --traces direct.csv -o direct').stderr).toContain('holds only its pace');
  expect(JSON.parse(read('direct/training.json')).selfTaught.trust).toBe(0);
  expect(run('train map.geojson --traces direct.csv -o direct').stderr).toContain('keeps the model');
});

it.each(['--method seq2seq', '--model fleet'])('refuses --learn with %s', (option) => {
  const { status, stderr } = run(`match map.geojson fleet.csv --learn ${option}`);

  expect([status, stderr]).toEqual([2, expect.stringContaining('--learn makes its own model')]);
});

it('keeps a trip on the roads where the fleet never goes', () => {
  const odd = routesBy('match wider.geojson stray.csv --learn').filter(({ trace }) => trace === 'odd');

  expect(odd.map(({ kind, roads }) => [kind, roads])).toEqual([['road', ['lane']]]);
});
