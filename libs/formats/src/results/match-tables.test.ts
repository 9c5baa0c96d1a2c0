import { expect, it } from '@jest/globals';
import { readAllTraces } from '../testing/read-all.js';
import { sampleMatch } from '../testing/sample-match.js';
import { useScratchFolder } from '../testing/scratch-folder.js';
import {
  POINTS_TABLE,
  pointsTableWith,
  ROADS_TABLE,
  STOPS_TABLE,
  TOTALS_TABLE,
  TRACES_TABLE,
} from './match-tables.js';
import { tableEncoder, writeTable } from './table-writer.js';

const { pathOf } = useScratchFolder();
const ROAD = { road: '7', name: 'Rua São João', roadClass: 'primary', direction: 'forward' } as const;
const TRACE = {
  id: 'van "1", red',
  lons: Float64Array.of(-8.1234567, NaN),
  lats: Float64Array.of(41, NaN),
  times: Float64Array.of(1_700_000_000.125, NaN),
};

function csvOf(table, source) {
  const encoder = tableEncoder(table, 'csv');
  encoder.add(source);
  return Buffer.concat(encoder.take()).toString();
}

it('writes a row for each fix, with empty cells for what is unknown', () => {
  const fixes = {
    parts: Int32Array.of(0, -1),
    lons: Float64Array.of(-8.12, NaN),
    lats: Float64Array.of(41.00001, NaN),
    roads: ['7', undefined],
    offsetsMetres: Float64Array.of(100.04, NaN),
    distancesMetres: Float64Array.of(0.26, NaN),
    confidences: Float64Array.of(0.87654, NaN),
  };

  const rows = csvOf(POINTS_TABLE, {
    trace: { ...TRACE, id: 'a', rows: Uint32Array.of(4, 9) },
    match: { ...sampleMatch('a'), fixes },
  });

  expect(rows).toBe(
    'a,4,2023-11-14T22:13:20.125Z,-8.1234567,41,matched,0,-8.12,41.00001,7,100,0.3,,0.877\na,9,,,,invalid,,,,,,,,\n',
  );
});

it.each([
  [['ele'], 'ele,vehicle,confidence'],
  [['Vehicle', 'road'], 'Vehicle,input_road,confidence'],
  [['Confidence'], 'Confidence,vehicle,match_confidence'],
])("puts a fix's confidence after the input's columns %j", (others, names) => {
  const { columns } = pointsTableWith(others);

  expect(columns.map(({ name }) => name).join()).toMatch(RegExp(`,distanceMetres,${names}$`));
});

it('writes traversals, stops and totals', () => {
  const traversals = [
    {
      ...ROAD,
      trip: 1,
      part: 2,
      metres: 80.44,
      entryTime: 0,
      exitTime: NaN,
      speedKmh: NaN,
      inferred: true,
      inferredMetres: 70.06,
    },
  ];
  const stops = [{ ...ROAD, trip: 1, lon: 1, lat: 2, startTime: 0, endTime: 90, seconds: 90 }];
  const match = { ...sampleMatch('a'), traversals, stops };

  expect(csvOf(ROADS_TABLE, { match })).toBe(
    'a,1,2,7,Rua São João,primary,forward,80.4,1970-01-01T00:00:00.000Z,,,true,70.1,\n',
  );
  expect(csvOf(STOPS_TABLE, { match })).toBe(
    'a,1,1,2,7,Rua São João,1970-01-01T00:00:00.000Z,1970-01-01T00:01:30.000Z,90,\n',
  );
  expect(
    csvOf(TOTALS_TABLE, [{ ...ROAD, traversals: 3, metres: 3e9, medianSpeedKmh: 31.25, speedSamples: 2 }]),
  ).toBe('7,Rua São João,primary,forward,3,3000000000,31.3,2\n');
});

it.each([
  ['=1+1', "'=1+1"],
  [' @SUM(A1)', "' @SUM(A1)"],
  ['-2+3', "'-2+3"],
  ['a;=1', '"a;=1"'],
  ['-12', '-12'],
])('writes the id %j as %j, so that no spreadsheet runs it', (id, cell) => {
  expect(csvOf(TRACES_TABLE, { ...TRACE, id }).split('\n')[1]).toBe(`${cell},,,`);
});

it('writes traces that read back the same', async () => {
  await writeTable(pathOf('traces.csv'), TRACES_TABLE, 'csv', [TRACE]);

  const { traces } = await readAllTraces(pathOf('traces.csv'));

  expect(traces).toMatchObject([TRACE]);
});
