import { distanceToLine, type PlanarLine, resample } from '@roadweave/geom';

export const line = (...values: number[]): PlanarLine => Float64Array.from(values);

/** A road with a vertex every metre, from stretches of `[metres, degrees turned over them]`. */
export function road(...stretches: [number, number][]): PlanarLine {
  const values = [0, 0];
  let [x, y, heading] = [0, 0, 0];
  for (const [metres, degrees] of stretches) {
    for (let metre = 0; metre < metres; metre++) {
      heading += (degrees / metres / 180) * Math.PI;
      values.push((x += Math.cos(heading)), (y += Math.sin(heading)));
    }
  }
  return Float64Array.from(values);
}

interface Drive {
  /** The part of the road that is driven, as shares of its length. */
  from?: number;
  to?: number;
  stepMetres?: number;
}

/** Pass number `index` over a road: odd ones run backwards, and each sways by up to 3 m in its own rhythm. */
export function pass(whole: PlanarLine, index: number, { from = 0, to = 1, stepMetres = 12 }: Drive = {}) {
  const metres = whole.length / 2 - 1;
  const points = [];
  for (let at = from * metres + ((index * 0.618) % 1) * stepMetres; at <= to * metres; at += stepMetres) {
    const vertex = Math.round(at);
    points.push([
      whole[2 * vertex] + 3 * Math.sin(at / 50 + 2.4 * index),
      whole[2 * vertex + 1] + 3 * Math.cos(at / 70 + 3.9 * index),
    ]);
  }
  return Float64Array.from((index % 2 ? points.reverse() : points).flat());
}

export const passes = (whole: PlanarLine, count: number, drive: (index: number) => Drive = () => ({})) =>
  Array.from({ length: count }, (_, index) => pass(whole, index, drive(index)));

/** The mean distance between two lines, taken both ways. */
export function gapBetween(a: PlanarLine, b: PlanarLine): number {
  const oneWay = (from: PlanarLine, to: PlanarLine) => {
    const points = resample(from, 100);
    let sum = 0;
    for (let at = 0; at < points.length; at += 2) sum += distanceToLine(to, points[at], points[at + 1]);
    return sum / 100;
  };
  return (oneWay(a, b) + oneWay(b, a)) / 2;
}
