import polyline from '@mapbox/polyline';
import { expect, it } from '@jest/globals';
import { readAllTraces } from '../testing/read-all.js';
import { NOON } from '../testing/short-drive.js';
import { useScratchFolder } from '../testing/scratch-folder.js';
import type { ReadTracesOptions } from '../traces/read-traces.js';

const { save } = useScratchFolder();
const read = (lines: string[], options?: ReadTracesOptions) =>
  readAllTraces(save('trips.csv', lines.join('\n')), options);
const LINE = '"[[1,2],[3,4]]"';

it.each([
  ['a bare id names a trip', ['id,path', `7,${LINE}`, `8,${LINE}`], ['7', '8']],
  [
    "a vehicle's rows are numbered",
    ['taxi,path', `a,${LINE}`, `b,${LINE}`, `a,${LINE}`],
    ['a/1', 'b', 'a/2'],
  ],
  ['the rows of one trip are joined', ['trip,path', `7,${LINE}`, `7,${LINE}`], ['7']],
  ['without ids, names do', ['name,path', `out,${LINE}`, `,${LINE}`], ['trips/out', 'trips/2']],
  ['a title is no header', ['Route', 'trip,path', `7,${LINE}`], ['7']],
])('%s', async (_, lines, ids) => {
  expect((await read(lines)).ids).toEqual(ids);
});

it.each([
  ['no period', ['start_time,wkt', `${NOON},${LINE}`], {}, NaN],
  ['a period', ['start_time,wkt', `${NOON},${LINE}`], { periodSeconds: 5 }, NOON + 5],
  ['offsets', ['departure,times,wkt', `2024-03-14 12:00,"[0, 8]",${LINE}`], {}, NOON + 8],
  [
    "the taxi challenge's layout",
    ['CALL_TYPE,TIMESTAMP,MISSING_DATA,POLYLINE', `A,${NOON},False,${LINE}`],
    {},
    NOON + 15,
  ],
])('times the points of a line that has a start and %s', async (_, lines, options, second) => {
  expect([...(await read(lines, options)).traces[0].times]).toEqual([NOON, second]);
});

it.each([
  ['"[(1, 2), (3, 4)]"'],
  ['"[{""lat"":2,""lng"":1},{""lat"":4,""lng"":3}]"'],
  ['"LINESTRING Z (1 2 9, 3 4 9)"'],
  ['"SRID=4326;MULTILINESTRING ((1 2), (3 4))"'],
  ['"{""type"": ""LineString"", ""coordinates"": [[1,2],[3,4]]}"'],
])('reads the line %s', async (cell) => {
  expect((await read(['geom', cell])).traces).toMatchObject([
    { lons: Float64Array.of(1, 3), lats: Float64Array.of(2, 4) },
  ]);
});

it.each([
  ['polyline', 41.123456],
  ['polyline6', 1.123456],
])('knows six digits in a column %s at latitude %d', async (name, lat) => {
  const { traces } = await read([
    name,
    polyline.encode(
      [
        [lat, 2],
        [lat, 3],
      ],
      6,
    ),
  ]);

  expect([...traces[0].lats]).toEqual([lat, lat]);
});

it('keeps a trip whose line is empty or unreadable', async () => {
  const { ids, warnings } = await read(['trip,path', `a,${LINE}`, 'b,"[[1,2"', 'c,[]']);

  expect(ids).toEqual(['a', 'b', 'c']);
  expect(warnings).toEqual([expect.stringMatching(/line 3: cannot read "\[\[1,2".* in 2 of 4/)]);
});
