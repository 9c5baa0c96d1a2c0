import polyline from '@mapbox/polyline';
import { FitBaseType, FitEncoder } from 'fit-file-parser';
import { parquetWriteBuffer } from 'hyparquet-writer';

/** A fix as every format can hold it: whole seconds, and five decimals. */
export type SampleFix = { lon: number; lat: number; time: number };

const FIXES_PER_ROW = 500;

const iso = ({ time }: SampleFix): string => new Date(1000 * time).toISOString();
const pair = ({ lon, lat }: SampleFix): number[] => [lon, lat];
const each = (fixes: SampleFix[], write: (fix: SampleFix) => string): string => fixes.map(write).join('\n');
const feature = (type: string, coordinates: unknown, properties: object): object => ({
  type: 'Feature',
  properties,
  geometry: { type, coordinates },
});
const point = (fix: SampleFix): object => feature('Point', pair(fix), { time: iso(fix) });
const collection = (features: object[]): string => JSON.stringify({ type: 'FeatureCollection', features });

/** A long trip takes several rows. */
function tripRows(trip: string, fixes: SampleFix[], lineOf: (fixes: SampleFix[]) => string): string {
  let text = 'trip,times,geometry\n';
  for (let first = 0; first < fixes.length; first += FIXES_PER_ROW) {
    const part = fixes.slice(first, first + FIXES_PER_ROW);
    text += `${trip},"[${part.map(({ time }) => time)}]","${lineOf(part)}"\n`;
  }
  return text;
}

export function sentence(body: string): string {
  const checksum = [...body].reduce((sum, character) => sum ^ character.charCodeAt(0), 0);
  return `$${body}*${checksum.toString(16).toUpperCase().padStart(2, '0')}`;
}

function nmea(fix: SampleFix): string {
  const angle = (degrees: number, digits: number, letters: string): string =>
    `${(100 * Math.floor(Math.abs(degrees)) + 60 * (Math.abs(degrees) % 1)).toFixed(5).padStart(digits + 8, '0')},${letters[+(degrees < 0)]}`;
  const [year, month, day, ...clock] = iso(fix).slice(2, 19).split(/\D/);
  const [time, position] = [clock.join(''), `${angle(fix.lat, 2, 'NS')},${angle(fix.lon, 3, 'EW')}`];
  return [
    `GNGGA,${time},${position},1,08,0.9,5,M,46,M,,`,
    `GNRMC,${time},A,${position},9,84,${day}${month}${year},,`,
  ]
    .map(sentence)
    .join('\r\n');
}

export function fit(fixes: Partial<SampleFix>[]): Uint8Array {
  const encoder = new FitEncoder();
  const angle = (number: number, degrees?: number): Parameters<FitEncoder['writeMessage']>[1][number] => ({
    number,
    size: 4,
    baseType: FitBaseType.Sint32,
    value: degrees === undefined ? 2 ** 31 - 1 : Math.round((degrees * 2 ** 31) / 180),
  });
  for (const { lon, lat, time = 0 } of fixes) {
    const value = FitEncoder.toFitTimestamp(new Date(1000 * time));
    encoder.writeMessage(20, [
      { number: 253, size: 4, baseType: FitBaseType.Uint32, value },
      angle(0, lat),
      angle(1, lon),
    ]);
  }
  return encoder.close();
}

export const parquet = (options: Omit<Parameters<typeof parquetWriteBuffer>[0], 'writer'>): Uint8Array =>
  new Uint8Array(parquetWriteBuffer(options));

/** One trace in each format that we read, by the name of its file. For tests and benchmarks. */
export const SAMPLE_FILES: Record<string, (fixes: SampleFix[]) => string | Uint8Array> = {
  'rows.csv': (fixes) => `time,lon,lat\n${each(fixes, (fix) => `${iso(fix)},${pair(fix)}`)}`,
  'points.csv': (fixes) => `time;WKT\n${each(fixes, (fix) => `${fix.time};POINT (${pair(fix).join(' ')})`)}`,
  'json.csv': (fixes) => tripRows('json', fixes, (part) => JSON.stringify(part.map(pair))),
  'wkt.csv': (fixes) =>
    tripRows('wkt', fixes, (part) => `LINESTRING (${part.map((fix) => pair(fix).join(' ')).join(', ')})`),
  'polyline.csv': (fixes) =>
    tripRows('polyline', fixes, (part) => polyline.encode(part.map(({ lat, lon }) => [lat, lon]))),
  'track.gpx': (fixes) =>
    `<gpx><trk><trkseg>${each(fixes, (fix) => `<trkpt lat="${fix.lat}" lon="${fix.lon}"><time>${iso(fix)}</time></trkpt>`)}</trkseg></trk></gpx>`,
  'ride.tcx': (fixes) =>
    `<TrainingCenterDatabase><Activities><Activity><Lap><Track>${each(
      fixes,
      (fix) =>
        `<Trackpoint><Time>${iso(fix)}</Time><Position><LatitudeDegrees>${fix.lat}</LatitudeDegrees><LongitudeDegrees>${fix.lon}</LongitudeDegrees></Position></Trackpoint>`,
    )}</Track></Lap></Activity></Activities></TrainingCenterDatabase>`,
  'track.kml': (fixes) =>
    `<kml><Placemark><gx:Track>${each(fixes, (fix) => `<when>${iso(fix)}</when>`)}${each(fixes, (fix) => `<gx:coord>${fix.lon} ${fix.lat} 5</gx:coord>`)}</gx:Track></Placemark></kml>`,
  'points.kml': (fixes) =>
    `<kml>${each(fixes, (fix) => `<Placemark><Point><coordinates>${pair(fix)}</coordinates></Point><TimeStamp><when>${iso(fix)}</when></TimeStamp></Placemark>`)}</kml>`,
  'ride.fit': fit,
  'log.nmea': (fixes) => each(fixes, nmea),
  'points.geojson': (fixes) => collection(fixes.map(point)),
  'points.geojsonl': (fixes) => each(fixes, (fix) => JSON.stringify(point(fix))),
  'points.geojsons': (fixes) => each(fixes, (fix) => `\x1e${JSON.stringify(point(fix))}`),
  'line.geojson': (fixes) =>
    collection([feature('LineString', fixes.map(pair), { coordinateProperties: { times: fixes.map(iso) } })]),
  'measured.geojson': (fixes) =>
    JSON.stringify({ type: 'LineString', coordinates: fixes.map((fix) => [...pair(fix), 0, fix.time]) }),
  'records.json': (fixes) =>
    JSON.stringify({
      status: 'ok',
      data: fixes.map(({ lon, lat, time }) => ({ ts: 1000 * time, location: { lat, lng: lon } })),
    }),
  'takeout.json': (fixes) =>
    JSON.stringify({
      locations: fixes.map((fix) => ({
        latitudeE7: Math.round(1e7 * fix.lat),
        longitudeE7: Math.round(1e7 * fix.lon),
        timestampMs: `${fix.time}000`,
      })),
    }),
  'android.json': (fixes) =>
    JSON.stringify({
      semanticSegments: [
        { visit: {} },
        { timelinePath: fixes.map((fix) => ({ point: `${fix.lat}°, ${fix.lon}°`, time: iso(fix) })) },
      ],
      userLocationProfile: { frequentPlaces: [] },
    }),
  'iphone.json': (fixes) =>
    JSON.stringify(
      fixes.map((fix) => ({
        startTime: iso({ ...fix, time: fix.time - 180 }),
        timelinePath: [{ point: `geo:${fix.lat},${fix.lon}`, durationMinutesOffsetFromStartTime: '3' }],
      })),
    ),
  'rows.parquet': (fixes) =>
    parquet({
      rowGroupSize: Math.min(100_000, Math.ceil(fixes.length / 2)),
      columnData: [
        { name: 'recorded_at', type: 'TIMESTAMP', data: fixes.map(({ time }) => new Date(1000 * time)) },
        { name: 'lon', type: 'DOUBLE', data: fixes.map(({ lon }) => lon) },
        { name: 'lat', type: 'DOUBLE', data: fixes.map(({ lat }) => lat) },
      ],
    }),
};
