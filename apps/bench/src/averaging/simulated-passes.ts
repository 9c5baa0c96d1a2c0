import type { PlanarLine } from '@roadweave/geom';
import type { Random } from '@roadweave/simulate';

/** A road as arcs, each a length and the degrees that it turns. */
export type Shape = readonly (readonly [metres: number, degrees: number])[];

/** How one pass is driven and recorded. */
export interface Drive {
  /** The part of the road that is driven, as shares of its length. */
  from: number;
  to: number;
  periodSeconds: number;
  /** The standard deviation of the error per axis. */
  errorMetres: number;
  waitSeconds: number;
  /** The chance that a fix is hundreds of metres off. */
  wildShare: number;
  /** How far the road that it takes is shifted from the true one. */
  asideMetres: number;
}

/** The time after which the receiver's error has mostly changed. */
const ERROR_MEMORY_SECONDS = 20;
const WILD_METRES = 300;

/** The line of a shape, with a vertex every metre. */
export function roadOf(shape: Shape): PlanarLine {
  const values = [0, 0];
  let [x, y, radians] = [0, 0, 0];
  for (const [metres, degrees] of shape) {
    for (let metre = 0; metre < metres; metre++) {
      radians += (Math.PI * degrees) / (180 * metres);
      values.push((x += Math.cos(radians)), (y += Math.sin(radians)));
    }
  }
  return Float64Array.from(values);
}

/** The fixes of a drive at 25 to 45 km/h in a random direction. By default it is whole, with 4 m of error. */
export function simulatePass(road: PlanarLine, drive: Partial<Drive>, random: Random): PlanarLine {
  const { from = 0, to = 1, periodSeconds = random.between(1, 3), errorMetres = 4 } = drive;
  const { waitSeconds = 0, wildShare = 0, asideMetres = 0 } = drive;
  const roadMetres = road.length / 2 - 1;
  const metres = (to - from) * roadMetres;
  const metresPerSecond = random.between(25, 45) / 3.6;
  const waitStart = (random.uniform() * metres) / metresPerSecond;
  const isBackwards = random.chance(0.5);
  const memory = Math.exp(-periodSeconds / ERROR_MEMORY_SECONDS);
  const errors = [random.normal(), random.normal()];
  const fixes = [];
  for (let seconds = random.uniform(); ; seconds += periodSeconds) {
    const driven = metresPerSecond * (seconds - Math.min(waitSeconds, Math.max(0, seconds - waitStart)));
    if (driven > metres) return Float64Array.from(fixes);
    const vertex = Math.round(isBackwards ? to * roadMetres - driven : from * roadMetres + driven);
    const jitterMetres = random.chance(wildShare) ? WILD_METRES : 1;
    for (const axis of [0, 1]) {
      errors[axis] = memory * errors[axis] + Math.sqrt(1 - memory ** 2) * random.normal();
      const shiftMetres =
        asideMetres * Math.SQRT1_2 + errorMetres * errors[axis] + jitterMetres * random.normal();
      fixes.push(road[2 * vertex + axis] + shiftMetres);
    }
  }
}
