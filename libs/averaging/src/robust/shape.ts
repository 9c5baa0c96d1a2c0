import { distanceToLine, pickVertices, type PlanarLine, resample } from '@roadweave/geom';

/** Irons out kinks of a station or two. Adding back the blur of what the blur took keeps bends from shrinking. */
export function smoothed(line: PlanarLine): PlanarLine {
  const once = blurred(line);
  const twice = blurred(once);
  return once.map((value, at) => 2 * value - twice[at]);
}

function blurred(line: PlanarLine): PlanarLine {
  const blur = line.slice();
  for (let at = 2; at < line.length - 2; at++) blur[at] = (line[at - 2] + line[at] + line[at + 2]) / 3;
  return blur;
}

/** Pulls an evenly spaced line towards its chord: fully if it bends by `tolerance` or less, hardly if by far more. */
export function straightened(line: PlanarLine, tolerance: number): PlanarLine {
  const count = line.length / 2;
  const ends = pickVertices(line, [0, count - 1]);
  let bend = 0;
  for (let at = 0; at < line.length; at += 2) {
    bend = Math.max(bend, distanceToLine(ends, line[at], line[at + 1]));
  }
  const pull = bend > tolerance ? (tolerance / bend) ** 4 : 1;
  const chord = resample(ends, count);
  return line.map((value, at) => value + pull * (chord[at] - value));
}
