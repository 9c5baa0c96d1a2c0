import {
  boundsOf,
  centroidsByIndex,
  douglasPeucker,
  norm,
  type PlanarLine,
  resample,
  reversedLine,
} from '@roadweave/geom';

/** The steps of NaPoCo. The defaults are the paper's best. */
export interface NapocoOptions {
  /** The Douglas-Peucker tolerance as a share of `extent`; 0 turns the step off. Default: 0.15. */
  epsilon?: number;
  /** The length that `epsilon` is a share of. Default: the longer side of the box around all passes. */
  extent?: number;
  /** Whether to turn passes so that they run like the one with the most points. Default: true. */
  reverse?: boolean;
  /** Whether to interpolate shorter passes to as many points as that one. Default: false. */
  align?: boolean;
}

/** Natural point correspondences: points that have the same index belong together. */
export function napoco(passes: readonly PlanarLine[], options: NapocoOptions = {}): PlanarLine {
  const { epsilon = 0.15, extent = boundsOf(passes).extent, reverse = true, align = false } = options;
  let lines = epsilon > 0 ? passes.map((pass) => douglasPeucker(pass, epsilon * extent)) : passes;
  const longest = lines.reduce((most, line) => (line.length > most.length ? line : most));
  if (reverse) lines = lines.map((line) => (endsNearerStartOf(longest, line) ? reversedLine(line) : line));
  if (align) {
    lines = lines.map((line) => (line.length < longest.length ? resample(line, longest.length / 2) : line));
  }
  return centroidsByIndex(lines);
}

function endsNearerStartOf(longest: PlanarLine, line: PlanarLine): boolean {
  const gap = (at: number): number => norm(line[at] - longest[0], line[at + 1] - longest[1]);
  return gap(line.length - 2) < gap(0);
}
