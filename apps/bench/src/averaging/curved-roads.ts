import { average, type AveragingOptions } from '@roadweave/averaging';
import { distanceToLine, median, type PlanarLine, quantile, resample } from '@roadweave/geom';
import { Random } from '@roadweave/simulate';
import { mean, section } from '../figures.js';
import { type Drive, roadOf, type Shape, simulatePass } from './simulated-passes.js';

// prettier-ignore
const SHAPES = {
  corner: [[150, 0], [15, 90], [150, 0]],
  u: [[180, 0], [80, 180], [180, 0]],
  hairpins: [[100, 0], [60, 165], [100, 0], [60, -165], [100, 0]],
  nearRing: [[380, 345]],
  ring: [[380, 360]],
  eight: [[50, 0], [236, 270], [100, 0], [236, -270], [50, 0]],
} satisfies Record<string, Shape>;

const PASSES = 16;
const COMPARED_POINTS = 200;
const NAPOCO_EPSILONS = [0, 0.02, 0.05, 0.15];

/** What is wrong with a set, as the way in which each of its passes is driven. */
const FAULTS: Readonly<Record<string, (pass: number) => Partial<Drive>>> = {
  None: () => ({}),
  'A quarter have 40 m of error': (pass) => (pass % 4 ? {} : { errorMetres: 40 }),
  'A quarter are on a road 80 m away': (pass) => (pass % 4 ? {} : { asideMetres: 80 }),
  'Half wait for a minute': (pass) => (pass % 2 ? {} : { waitSeconds: 60 }),
  'One fix in 25 is wild': () => ({ wildShare: 0.04 }),
  'Periods from 0.1 to 12 s': (pass) => ({ periodSeconds: [0.1, 1, 6, 12][pass % 4] }),
  'All have a fix every 6 s': () => ({ periodSeconds: 6 }),
  'Half cover half the road': (pass) => (pass % 2 ? {} : { from: 0.5 }),
  'Each covers 40% of the road': (pass) => ({ from: 0.2 * (pass % 4), to: 0.2 * (pass % 4) + 0.4 }),
};

/** The error of each method on simulated roads, for each fault. */
export function curvedRoads(seeds: number): string {
  const roads = Object.values(SHAPES).map(roadOf);
  const rows = Object.entries(FAULTS).map(([fault, driveOf]) => {
    const errors = Array.from({ length: seeds }, (_, seed) => {
      const random = new Random(seed);
      return roads.map((road) => {
        const passes = Array.from({ length: PASSES }, (_, pass) => simulatePass(road, driveOf(pass), random));
        const error = (options: AveragingOptions): number => meanGap(average(passes, options).line, road);
        const napoco = Math.min(...NAPOCO_EPSILONS.map((epsilon) => error({ method: 'napoco', epsilon })));
        return { robust: error({}), medoid: error({ method: 'medoid' }), napoco };
      });
    }).flat();
    const [robust, medoid, napoco] = (['robust', 'medoid', 'napoco'] as const).map((method) =>
      errors.map((set) => set[method]),
    );
    return [
      fault,
      ...[median(robust), quantile(robust, 0.95), median(medoid), median(napoco)].map((metres) =>
        metres.toFixed(1),
      ),
    ];
  });
  return section(`Metres from the true line, over ${seeds * roads.length} sets a row`, [
    ['Fault', 'robust, median', 'robust, 95th percentile', 'medoid, median', 'napoco at its best ε, median'],
    ...rows,
  ]);
}

/** A set of any size over hairpins, with every fault in turn. */
export function faultyPasses(count: number): PlanarLine[] {
  const road = roadOf(SHAPES.hairpins);
  const random = new Random(1);
  const faults = Object.values(FAULTS);
  return Array.from({ length: count }, (_, pass) =>
    simulatePass(road, faults[pass % faults.length](pass), random),
  );
}

function meanGap(a: PlanarLine, b: PlanarLine): number {
  return (meanDistance(a, b) + meanDistance(b, a)) / 2;
}

function meanDistance(from: PlanarLine, to: PlanarLine): number {
  const points = resample(from, COMPARED_POINTS);
  return mean(
    Array.from({ length: COMPARED_POINTS }, (_, at) =>
      distanceToLine(to, points[2 * at], points[2 * at + 1]),
    ),
  );
}
