import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { COMMAND, commandLine } from './testing/command-line.js';

const road = (id: string, ...coordinates: number[][]) => ({
  type: 'Feature',
  properties: { id },
  geometry: { type: 'LineString', coordinates },
});
const layer = (...features: object[]) => JSON.stringify({ type: 'FeatureCollection', features });
/** East along the 50th parallel, from 8 to 8.004 degrees. */
const rowsOf = (id: string) =>
  [1, 2, 3, 4, 5, 6, 7].map((step) => `${id},${1_700_000_000 + 4 * step},${8 + step / 2000},50`);
const table = (...rows: string[]) => ['trace,time,lon,lat', ...rows].join('\n');

const { folder, read, write, roadweave } = commandLine({
  'town.geojson': layer(road('west', [8, 50], [8.002, 50]), road('east', [8.002, 50], [8.004, 50])),
  'loose.geojson': layer(road('west', [8, 50], [8.002, 50]), road('east', [8.00201, 50], [8.004, 50])),
  'mercator.geojson': layer(road('all', [890_555.9, 6_446_275.8], [891_001.2, 6_446_275.8])),
  'van.csv': table(...rowsOf('van')),
  'swapped.csv': table(...rowsOf('van')).replace('lon,lat', 'lat,lon'),
  'far.csv': table(...rowsOf('van')).replaceAll(',50', ',51'),
  'numbered.csv': table(...rowsOf('').map((row, index) => index + row)),
});
const roadsIn = ({ stdout }: { stdout: string }) =>
  JSON.parse(stdout).features.map(({ properties }) => properties.roads);

it('tells what it read, and what it left out', () => {
  write(
    'log.csv',
    'Fleet report\nKFZ;Datum;Uhrzeit;Lat;Lon\n;;;deg;deg\na;14.03.2024;13:00:00;50,5;8,5\na;14.03.2024;13:00:05;0;0\na;14.03.2024;13:00:10;50,6;8,4',
  );
  const options = ['--columns', 'trace=KFZ', '--timezone', 'Europe/Berlin'];

  expect(JSON.parse(roadweave('inspect', 'log.csv', '--json', ...options).stdout)).toMatchObject({
    traces: 1,
    fixes: 3,
    first: { lon: 8.5, lat: 50.5, time: '2024-03-14T12:00:00Z' },
    periodSeconds: 10,
    extent: [8.4, 50.5, 8.5, 50.6],
  });
  expect(roadweave('inspect', 'log.csv', ...options).stdout.split('\n\n')[1]).toBe(`log.csv: csv, 3 fixes
  columns       trace="KFZ", lon="Lon", lat="Lat", time="Uhrzeit", date="Datum"
  separator     semicolon
  coordinates   degrees
  times         dates, day first, in Europe/Berlin unless they name a zone
  no position   1: the position is 0, 0 (line 5)
  left out      1: a line above the header (line 1)
  left out      1: a row of units (line 3)
`);
});

it('counts the faults of a network, warns of them, and mends them on request', () => {
  expect(JSON.parse(roadweave('inspect', 'loose.geojson', '--json').stdout)).toMatchObject({
    roads: 2,
    pieces: 2,
    nearMisses: { count: 2 },
    crossings: { count: 0 },
  });
  expect(roadweave('prepare', 'loose.geojson', '-o', 'loose.rwn').stderr).toMatch(/2 pieces.*--snap 2/);
  expect(roadsIn(roadweave('match', 'loose.geojson', 'van.csv', '--snap', '1'))).toEqual([['west', 'east']]);
});

it('matches fixes in degrees to a projected network', () => {
  expect(roadsIn(roadweave('match', 'mercator.geojson', 'van.csv', '--crs', 'EPSG:3857'))).toEqual([['all']]);
});

it('reads gzip from standard input, and writes the format that is asked for', () => {
  const { stdout } = spawnSync(process.execPath, [COMMAND, 'match', 'town.geojson', '-', '--format', 'csv'], {
    cwd: folder,
    input: gzipSync(read('van.csv')),
    encoding: 'utf8',
  });

  expect(stdout).toMatch(
    /^trace,.*,wkt,vehicle\nvan,0,0,road,"west;east",.*"LINESTRING \(8\.0005 50,8\.002 50,8\.0035 50\)",\n$/,
  );
});

it('reads a folder, and never replaces a file in it', () => {
  mkdirSync(join(folder, 'logs'));
  for (const id of ['a', 'b', 'c']) write(`logs/${id}.csv`, table(...rowsOf(id)));

  expect(roadsIn(roadweave('match', 'town.geojson', 'logs'))).toHaveLength(3);
  expect(roadweave('average', 'logs', '--format', 'csv').stdout).toMatch(
    /^source,method,passes,.*\nlogs,robust,3,/,
  );
  expect(roadweave('match', 'town.geojson', 'logs', '-o', 'logs/a.csv').stderr).toMatch(/this is an input/);
});

it('lists every fix once in the table of points, with its other columns', () => {
  const faulty = ['a,,,', 'b,soon,8.001,50', 'b,1700000001,0,0', 'c,1700000001,9,51', 'd,1700000001,x,'];
  const rows = [...rowsOf('a'), ...rowsOf('b'), ...faulty].map((row, index) => `${row},=${index}`);
  fc.assert(
    fc.property(fc.shuffledSubarray(rows, { minLength: rows.length - 3 }), (chosen) => {
      write('mixed.csv', ['trace,time,lon,lat,Status', ...chosen].join('\n'));

      roadweave('match', 'town.geojson', 'mixed.csv', '--points', 'points.csv');

      const [header, ...points] = read('points.csv').trimEnd().split('\n');
      const listed = points
        .map((line) => line.split(','))
        .map((cells) => `${cells[1]} ${cells[0]} ${cells[12]}`);
      expect(header).toMatch(/,distanceMetres,input_Status,vehicle,confidence$/);
      expect(listed.sort()).toEqual(
        chosen.map((row, index) => `${index + 1} ${row[0]} '${row.split(',')[4]}`).sort(),
      );
    }),
    { seed: 1, numRuns: 6 },
  );
});

it.each([
  ['town.geojson swapped.csv', /latitude and longitude look swapped; --swap-axes/],
  [
    'town.geojson far.csv',
    /it starts at 8\.00\d, 51\.000, and the network lies between 8\.000, 50\.000 and 8\.004, 50\.000/,
  ],
  ['town.geojson numbered.csv', /every row has an id of its own.*--columns trace=/],
  ['mercator.geojson van.csv', /not in degrees.*--crs/],
  ['van.csv town.geojson', /van\.csv: expected a road network/],
])('diagnoses "match %s", and writes nothing', (files, cause) => {
  const { status, stdout, stderr } = roadweave('match', ...files.split(' '), '--points', 'none.csv');

  expect([status, stdout, existsSync(join(folder, 'none.csv'))]).toEqual([2, '', false]);
  expect(stderr).toMatch(cause);
});

it.each(['swapped.csv --swap-axes', 'numbered.csv --columns trace='])(
  'matches %s, as the diagnosis says',
  (rest) => {
    expect(roadsIn(roadweave('match', 'town.geojson', ...rest.split(' ')))).toEqual([['west', 'east']]);
  },
);

it('gives the same result on two threads, though a late row changes a trace that was matched early', () => {
  const rows = Array.from({ length: 9000 }, (_, van) => rowsOf(`van${van}`)).flat();
  write('many.csv', table(...rows, 'van700,1700000032,8.0039,50'));

  const [alone, together] = ['1', '2'].map(
    (threads) =>
      roadweave('match', 'town.geojson', 'many.csv', '--threads', threads, '--format', 'csv').stdout,
  );

  expect(together === alone).toBe(true);
  expect(together).toMatch(/^van700,.*8\.0039 50\)",$/m);
});
