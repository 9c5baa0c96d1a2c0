import { distanceToLine, median, planarLength, type PlanarLine } from '@roadweave/geom';
import { biweight, sumOf, weightedMedian } from './statistics.js';

/** A fixed number of lines and fixes is compared, so the choice takes no longer for a larger set. */
const SAMPLED_LINES = 15;
const SAMPLED_FIXES = 10;

/** With Gaussian error, the mean distance to the road is about this many times that to a near neighbour. */
const NOISE_PER_NEIGHBOUR_DISTANCE = 1.5;

/** The distance, in noises, from which a fix no longer agrees with a line at all. */
const AGREEMENT_LIMIT = 5;

/** A line this much longer than is typical may go there and back, which distances alone would not show. */
const MAX_LENGTH_RATIO = 1.5;

interface WeightedLine {
  fixes: PlanarLine;
  weight: number;
}

/** The line that shares the most road with the others, and a guess at their noise of `leastNoise` or more. */
export function typicalLine<Line extends WeightedLine>(
  lines: readonly Line[],
  leastNoise: number,
): { line: Line; noise: number } {
  const sample = sampleByWeight(lines);
  const distances = sample.map(({ fixes }) => distancesFromFixes(fixes, sample));
  const noise = Math.max(
    leastNoise,
    NOISE_PER_NEIGHBOUR_DISTANCE * median(distances.flat().map(nearNeighbour)),
  );
  const agreement = (from: number, to: number): number =>
    sumOf(distances[from], (toLines) => biweight(toLines[to], AGREEMENT_LIMIT * noise)) /
    distances[from].length;

  const maxLength = MAX_LENGTH_RATIO * weightedMedian(sample, ({ fixes }) => planarLength(fixes));
  const scores = sample.map(({ fixes }, line) =>
    planarLength(fixes) > maxLength
      ? 0
      : sumOf(sample, ({ weight }, other) => weight * (agreement(line, other) + agreement(other, line))),
  );
  // Lines that tie, as two always do, must not be told apart by rounding error.
  const nearlyBest = (1 - 1e-9) * Math.max(...scores);
  return { line: sample[scores.findIndex((score) => score >= nearlyBest)].line, noise };
}

/** The lower quartile tells the noise even if most lines cover another part of the road, or another road. */
function nearNeighbour(distances: readonly number[]): number {
  return distances.toSorted((a, b) => a - b)[Math.ceil((distances.length - 1) / 4)];
}

function sampleByWeight<Line extends WeightedLine>(
  lines: readonly Line[],
): (WeightedLine & { line: Line })[] {
  if (lines.length <= SAMPLED_LINES) {
    return lines.map((line) => ({ line, fixes: line.fixes, weight: line.weight }));
  }
  const stride = sumOf(lines, ({ weight }) => weight) / SAMPLED_LINES;
  const sample = [];
  let sum = stride / 2;
  for (const line of lines) {
    const { fixes, weight } = line;
    const draws = Math.floor((sum + weight) / stride) - Math.floor(sum / stride);
    if (draws > 0) sample.push({ line, fixes, weight: draws });
    sum += weight;
  }
  return sample;
}

/** For some of a line's fixes, the distance to each of the lines. */
function distancesFromFixes(fixes: PlanarLine, lines: readonly WeightedLine[]): number[][] {
  const last = fixes.length / 2 - 1;
  const count = Math.min(SAMPLED_FIXES, last + 1);
  return Array.from({ length: count }, (_, drawn) => {
    const at = 2 * Math.round((drawn * last) / (count - 1));
    return lines.map((line) => distanceToLine(line.fixes, fixes[at], fixes[at + 1]));
  });
}
