import { readdirSync } from 'node:fs';
import { beforeAll, describe, expect, it } from '@jest/globals';
import { commandLine } from './testing/command-line.js';

// On the equator a thousandth of a degree is 111.2 m. Way 10 runs east, way 20 north from its end, way 30 is a path.
const TOWN = `<osm version="0.6">
  <node id="1" lon="1.000" lat="0"/><node id="2" lon="1.004" lat="0"/><node id="3" lon="1.004" lat="0.004"/>
  <way id="10"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/><tag k="name" v="=Main, Street"/></way>
  <way id="20"><nd ref="3"/><nd ref="2"/><tag k="highway" v="residential"/></way>
  <way id="30"><nd ref="1"/><nd ref="3"/><tag k="highway" v="footway"/></way>
</osm>`;

const FLEET = `Vehicle,Timestamp,Latitude,Longitude
van,2024-05-01T08:00:00Z,0.00002,1.001
lost,2024-05-01T08:00:00Z,40,40
car,2024-05-01T09:00:00Z,0,1.001
van,2024-05-01T08:00:20Z,0,1.003
van,2024-05-01T08:00:30Z,,
lost,2024-05-01T08:00:10Z,40,40.001
van,2024-05-01T08:00:40Z,0.001,1.004
car,2024-05-01T09:00:10Z,0,1.003
van,2024-05-01T08:10:40Z,0.001,1.004
van,2024-05-01T08:11:00Z,0.003,1.004
`;

const WALK = `<gpx version="1.1"><trk><trkseg>
  <trkpt lon="1.001" lat="0.001"/><trkpt lon="1.002" lat="0.002"/><trkpt lon="1.003" lat="0.003"/>
</trkseg></trk></gpx>`;

const { folder, read, write, roadweave } = commandLine({
  'town.osm': TOWN,
  'fleet.csv': FLEET,
  'walk.gpx': WALK,
  'swapped.csv': 'lon,lat\n0,1.001\n0,1.003\n',
  'nameless.csv': 'a,b\n1,2\n',
  'cut.osm': TOWN.slice(0, 200),
  'fake.rwn': FLEET,
});
const propertiesIn = (geoJson: string) => JSON.parse(geoJson).features.map(({ properties }) => properties);
const TABLES = ['points', 'roads', 'totals', 'stops'];
const tableOptions = (prefix: string) => TABLES.flatMap((name) => [`--${name}`, `${prefix}${name}.csv`]);

describe('a fleet export', () => {
  let run;
  beforeAll(() => void (run = roadweave('match', 'town.osm', 'fleet.csv', ...tableOptions(''))));

  it('gives a feature for every trace, in order of first appearance', () => {
    expect(run.status).toBe(0);
    expect(propertiesIn(run.stdout)).toMatchObject([
      {
        trace: 'van',
        part: 0,
        kind: 'road',
        roads: ['10', '20'],
        lengthMetres: 667.2,
        start: '2024-05-01T08:00:00.000Z',
        flags: [],
      },
      { trace: 'lost', kind: 'unmatched', reason: 'no road within 200 m of the fixes' },
      { trace: 'car', kind: 'road', roads: ['10'] },
    ]);
    expect(JSON.parse(run.stdout).features[0].geometry.coordinates).toEqual([
      [1.001, 0],
      [1.004, 0],
      [1.004, 0.003],
    ]);
  });

  it('closes with what was matched, what was not, and why', () => {
    expect(run.stderr.trimEnd().split('\n')).toEqual([
      expect.stringMatching(/^warning: fleet.csv, line 6: /),
      '3 traces, 10 fixes: 70.0% matched to 0.9 km of road',
      '  2 fixes in unmatched traces, or alone between long silences',
      '  1 fix without a position',
      '  1 trace unmatched (lost): no road within 200 m of the fixes',
    ]);
  });

  it('has a row in --points for every fix', () => {
    const rows = read('points.csv').trimEnd().split('\n').slice(1);
    const [cells, confidence] = rows[0].split(/,(?=[^,]*$)/);
    expect(cells).toBe('van,1,2024-05-01T08:00:00.000Z,1.001,0.00002,matched,0,1.001,0,10,111.2,2.2,van');
    expect(Number(confidence)).toBeCloseTo(1, 1);
    expect(rows.map((row) => row.split(',')[1]).join(' ')).toBe('1 4 5 7 9 10 2 6 3 8');
  });

  it('has its traversals, totals and stops', () => {
    expect(read('roads.csv').split('\n')[1]).toBe(
      `van,0,0,10,"'=Main, Street",primary,forward,333.6,2024-05-01T08:00:00.000Z,2024-05-01T08:00:30.000Z,40,false,0,van`,
    );
    expect(read('totals.csv').split('\n').slice(1, 3)).toEqual([
      `10,"'=Main, Street",primary,forward,2,556,60.1,2`,
      '20,,residential,backward,1,333.6,,0',
    ]);
    expect(read('stops.csv').split('\n').slice(1)).toEqual([
      'van,0,1.004,0.001,20,,2024-05-01T08:00:40.000Z,2024-05-01T08:10:40.000Z,600,van',
      '',
    ]);
  });

  it('is cut into trips on request', () => {
    const { stdout } = roadweave('match', 'town.osm', 'fleet.csv', '--split-after', '5');
    expect(propertiesIn(stdout).slice(0, 2)).toMatchObject([
      { trace: 'van', trip: 0, roads: ['10', '20'], end: '2024-05-01T08:00:40.000Z' },
      { trace: 'van', trip: 1, roads: ['20'], start: '2024-05-01T08:10:40.000Z' },
    ]);
  });

  it('gives the same result on a prepared network', () => {
    expect(roadweave('prepare', 'town.osm', '-o', 'town.rwn').status).toBe(0);
    expect(roadweave('match', 'town.rwn', 'fleet.csv').stdout).toBe(run.stdout);
  });
});

it('keeps the profile that a network was prepared for', () => {
  roadweave('prepare', 'town.osm', '-o', 'foot.rwn', '--profile', 'foot');
  expect(propertiesIn(roadweave('match', 'foot.rwn', 'walk.gpx').stdout)).toMatchObject([
    { trace: 'walk', roads: ['30'], start: null },
  ]);
  expect(roadweave('match', 'foot.rwn', 'walk.gpx', '--profile', 'car').stderr).toMatch(
    /foot.rwn: it was prepared for the foot profile/,
  );
});

it.each([
  ['town.osm missing.csv', /missing.csv: /],
  ['town.osm nameless.csv', /nameless.csv, line 1: .*longitude/],
  [
    'town.osm swapped.csv',
    /swapped.csv, trace swapped: every trace is unmatched: latitude and longitude look swapped/,
  ],
  ['cut.osm walk.gpx', /cut.osm, line \d/],
  ['fake.rwn walk.gpx', /fake.rwn: this is not a prepared network/],
  ['walk.gpx town.osm', /walk.gpx: expected a road network/],
  ['town.osm walk.gpx --profile tram', /no profile "tram"; choose from car, bus, bike, foot/],
  ['town.osm walk.gpx --threads 1.5', /threads must be a whole number/],
  ['town.osm walk.gpx --split-after soon', /--split-after.*Expected a number/],
  ['town.osm walk.gpx --point x.csv', /unknown option '--point'.*--points/],
  ['town.osm fleet.csv --points fleet.csv', /fleet.csv: this is an input/],
  ['town.osm walk.gpx --points x.csv --roads ./x.csv', /two outputs cannot go to the same file/],
  ['town.osm walk.gpx --points x.xlsx', /x.xlsx: points can be written as .csv/],
  ['town.osm walk.gpx --points nowhere/x.csv', /nowhere\/x.csv: its folder does not exist/],
])('refuses "%s" in one line, and changes no file', (args, message) => {
  write('kept.geojson', 'earlier');
  const before = readdirSync(folder);
  const { status, stderr } = roadweave('match', ...args.split(' '), '-o', 'kept.geojson');
  expect(stderr).toMatch(message);
  expect([status, stderr.trimEnd().split('\n').length, read('kept.geojson')]).toEqual([2, 1, 'earlier']);
  expect(readdirSync(folder)).toEqual(before);
});

describe('in the demo town', () => {
  let demo;
  beforeAll(() => {
    demo = roadweave('demo', '-o', 'demo');
    roadweave(
      'simulate',
      'demo/town.geojson',
      '-o',
      'dense',
      '--count',
      '150',
      '--period',
      '1',
      '--sigma',
      '3',
    );
  });
  const matchDense = (traces: string, prefix: string, ...options: string[]) => {
    const { stdout } = roadweave(
      'match',
      'demo/town.geojson',
      traces,
      ...tableOptions(prefix),
      '--stop-minutes',
      '0.5',
      ...options,
    );
    return [stdout, ...TABLES.map((name) => read(`${prefix}${name}.csv`))];
  };

  it('the demo builds a town on which its drives are matched', () => {
    const { stderr } = roadweave(
      'match',
      'demo/built-town.geojson',
      'dense/traces.csv',
      '-o',
      'on-built.geojson',
    );

    expect(demo.stdout).toMatch(/Built \d+ roads from 200 traces/);
    expect(Number(/([\d.]+)% matched/.exec(stderr)[1])).toBeGreaterThan(95);
  });

  it('the demo prints the accuracy that "score route" finds', () => {
    const mean = Number(
      roadweave('score', 'route', 'demo/truth.geojson', 'demo/routes.geojson')
        .stdout.trimEnd()
        .split('\n')
        .at(-1),
    );
    expect(mean).toBeGreaterThan(0.98);
    expect(Math.abs(Number(/Route accuracy: ([\d.]+)%/.exec(demo.stdout)?.[1]) - 100 * mean)).toBeLessThan(
      0.06,
    );
    expect(demo.stdout).toMatch(/every 30 s: 9\d\.\d% by hmm, 9\d\.\d% by seq2seq/);
    expect(demo.stdout).toContain('report.html');
  });

  it('the demo finds its misplaced and its missing road, and nothing else', () => {
    const changes = propertiesIn(read('demo/changes.geojson'));
    const [, misplaced] = /\(road (\d+)\) was bent/.exec(demo.stdout) ?? [];
    expect(changes.map(({ change, road }) => (change === 'added' ? change : road)).sort()).toEqual([
      misplaced,
      'added',
    ]);
  });

  it('a correct map gets no proposal, even from poor traces', () => {
    roadweave('simulate', 'demo/town.geojson', '-o', 'poor', '--count', '400', '--sigma', '12');
    expect(
      propertiesIn(roadweave('refine', 'demo/town.geojson', 'poor/traces.csv', 'dense/traces.csv').stdout),
    ).toEqual([]);
  });

  it('the demo replaces its own files, and no others', () => {
    expect(roadweave('demo', '-o', 'demo').status).toBe(0);
    write('demo/stops.csv', 'mine');
    expect(roadweave('demo', '-o', 'demo').stderr).toMatch(/stops.csv: this may be your own file/);
  });

  it('every output is the same for any number of threads', () => {
    const alone = matchDense('dense/traces.csv', 'one-', '--threads', '1');
    expect(alone[1].split('\n').length).toBeGreaterThan(40_000);
    expect(
      matchDense('dense/traces.csv', 'three-', '--threads', '3').map((text, at) => text === alone[at]),
    ).not.toContain(false);
  });

  it('interleaved vehicles, newest first, give the same routes', () => {
    const [header, ...rows] = read('dense/traces.csv').trimEnd().split('\n');
    write(
      'mixed.csv',
      [header, ...rows.toSorted((a, b) => Number(b.split(',')[1]) - Number(a.split(',')[1]))].join('\n'),
    );
    const routesOf = (traces: string) =>
      roadweave('match', 'demo/town.geojson', traces).stdout.split(/,?\n/).sort();
    expect(routesOf('mixed.csv')).toEqual(routesOf('dense/traces.csv'));
  });
});
