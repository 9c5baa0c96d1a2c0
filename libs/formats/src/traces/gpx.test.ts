import { expect, it } from '@jest/globals';
import { readAllTraces, refusalOf } from '../testing/read-all.js';
import { useScratchFolder } from '../testing/scratch-folder.js';

const { save } = useScratchFolder();
const read = (content: string) =>
  readAllTraces(save('ride.gpx', `\n<?xml version="1.0"?><gpx>${content}</gpx>`));
const point = (element: string, lon: number, content = '') =>
  `<${element} lat="1" lon="${lon}">${content}</${element}>`;
const track = (name: string, ...segments: string[]) =>
  `<trk><name>${name}</name>${segments.map((points) => `<trkseg>${points}</trkseg>`).join('')}</trk>`;

it('joins the segments of a track, and names a lone track after its file', async () => {
  const { traces } = await read(
    track('Empty', '') + track('Monday', point('trkpt', 1), '', point('trkpt', 2)),
  );

  expect(traces).toMatchObject([{ id: 'ride', lons: Float64Array.of(1, 2), rows: Uint32Array.of(1, 2) }]);
});

it('tells several tracks apart by name, and by number where that is not enough', async () => {
  const namedPoint = point('trkpt', 1, '<name>Point</name>');

  const { ids } = await read(['Out', '', 'Log', 'Log'].map((name) => track(name, namedPoint)).join(''));

  expect(ids).toEqual(['ride/Out', 'ride/2', 'ride/Log 3', 'ride/Log 4']);
});

it('takes routes only without a track, and waypoints only without either', async () => {
  const waypoints = point('wpt', 1) + point('wpt', 2);
  const route = `<rte>${point('rtept', 3)}</rte>`;
  const lonsOf = async (content: string) => (await read(content)).traces.map(({ lons }) => [...lons]);

  expect(await lonsOf(waypoints + route + track('', point('trkpt', 4)))).toEqual([[4]]);
  expect(await lonsOf(waypoints + route + track('', ''))).toEqual([[3]]);
  expect(await lonsOf(waypoints)).toEqual([[1, 2]]);
});

it('reads time, accuracy, course and speed from elements and extensions', async () => {
  const plain = '<time>1970-01-01T01:00:05+01:00</time><hdop>2</hdop><course>90</course><speed>3</speed>';
  const extended = '<extensions><g:Point><g:speed>4</g:speed><g:course>180</g:course></g:Point></extensions>';

  const { traces } = await read(track('', point('trkpt', 1, plain) + point('trkpt', 2, extended)));

  expect(traces[0]).toMatchObject({
    times: Float64Array.of(5, NaN),
    accuracies: Float32Array.of(2, NaN),
    headings: Float32Array.of(90, 180),
    speeds: Float32Array.of(3, 4),
  });
});

it.each([
  ['<gpx></gpx>', /holds no fixes/],
  ['<route></route>', /expected XML with the root <gpx>/],
  ['<gpx>\n<trk><trkseg><trkpt lat="1" lon="2"/>', /line 2: .*truncated/],
  [`<gpx>${point('wpt', 1, '<time>noon</time>')}</gpx>`, /cannot read the time "noon"/],
])('refuses %j, and names the cause', async (text, cause) => {
  expect(await refusalOf(readAllTraces(save('ride.gpx', text)))).toMatch(cause);
});
