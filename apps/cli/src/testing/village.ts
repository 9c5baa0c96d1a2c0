import { pathToFileURL } from 'node:url';

const METRES_PER_DEGREE = 111_195.08;

export const HOSTILE_TRACE = '</script><img src=x onerror=window.hacked=1>';
export const HOSTILE_ROAD = '<img src=x onerror=window.hacked=1> $& Lane';

/** Metres east and north of a place on the equator. */
export const positionOf = ([east, north]: number[]) => [
  10 + east / METRES_PER_DEGREE,
  north / METRES_PER_DEGREE,
];

export const road = (id: string, name: string | object, ...points: number[][]) => ({
  type: 'Feature',
  properties: { id, highway: 'residential', ...(typeof name === 'string' ? { name } : name) },
  geometry: { type: 'LineString', coordinates: points.map(positionOf) },
});

/**
 * ```
 *          north
 *            |
 * main ------+------+-------------
 *                   |
 *                 south
 * ```
 */
export const VILLAGE = JSON.stringify({
  type: 'FeatureCollection',
  features: [
    road('main', 'Main Street', [0, 0], [400, 0], [800, 0], [2000, 0]),
    road('north', HOSTILE_ROAD, [400, 0], [400, 600]),
    road('south', 'South Street', [800, 0], [800, -600]),
  ],
});

/** Rows for fixes at 10 m/s, from corner to corner in steps of 50 m. A corner `[east, north, 'jump']` has none before it. */
export function driveOf(id: string, ...corners) {
  const rows: string[] = [];
  let metres = 0;
  corners.forEach(([east, north, jump], at) => {
    const [fromEast, fromNorth] = corners[at - 1] ?? [east, north];
    const legMetres = Math.hypot(east - fromEast, north - fromNorth);
    const steps = jump ? 1 : Math.max(1, Math.round(legMetres / 50));
    for (let step = 1; step <= steps; step++) {
      const share = step / steps;
      const position = positionOf([
        fromEast + share * (east - fromEast),
        fromNorth + share * (north - fromNorth),
      ]);
      rows.push(`${id},${1_700_000_000 + (metres + share * legMetres) / 10},${position}\n`);
    }
    metres += legMetres;
  });
  return rows.join('');
}

export const CSV_HEADER = 'trace,time,lon,lat\n';

export const FLEET = [
  CSV_HEADER,
  driveOf(HOSTILE_TRACE, [400, 550], [400, 100]),
  driveOf('tunnel', [50, 4], [350, 4], [1400, 4, 'jump'], [1700, 4]),
  driveOf('field', [1000, -4], [1500, -4], [1500, 500]),
  driveOf('abroad', [90_000, 0], [90_200, 0]),
].join('');

/** Two equal ways round a field, a trace with no fix on either, and what the page says of that step. */
export const FORK = {
  network: JSON.stringify({
    type: 'FeatureCollection',
    features: [
      road('in', 'West Road', [0, 0], [400, 0]),
      road('upper', 'Upper Road', [400, 0], [800, 150], [1200, 0]),
      road('lower', 'Lower Road', [400, 0], [800, -150], [1200, 0]),
      road('out', 'East Road', [1200, 0], [1600, 0]),
    ],
  }),
  trace: CSV_HEADER + driveOf('either', [50, 0], [350, 0], [1250, 0, 'jump'], [1550, 0]),
  doubt: /^Few fixes Length 95\d m [45]\d.\d% confidence/,
};

/** With this in its environment, the command's matcher throws on {@link FAULTY} and never ends on {@link ENDLESS}. */
export const WITH_FAULTS = {
  NODE_OPTIONS: `--import ${pathToFileURL('apps/cli/src/testing/faulty-matcher.mjs')}`,
};
export const FAULTY = 'odd,1700000000,10,77.7\nodd,1700000010,10.002,77.7\n';
export const ENDLESS = 'long,1700000000,10,78.8\nlong,1700000010,10.002,78.8\n';
