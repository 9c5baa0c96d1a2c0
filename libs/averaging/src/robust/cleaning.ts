import { pickVertices, type PlanarLine, vertexDistance } from '@roadweave/geom';

/** A spike's legs are this many times as long as the steps around it, and as the step that replaces it. */
const SPIKE_RATIO = 2;
const MAX_SPIKE_FIXES = 2;

/** The step to a wild first or last fix is this many times as long as the two steps beside it together. */
const WILD_END_RATIO = 3;

/** A line without its repeated fixes, and without those that leap far off and straight back. */
export function cleaned(raw: PlanarLine): PlanarLine {
  const line = thinned(raw, 0);
  const last = line.length / 2 - 1;
  const gap = (from: number, to: number): number => vertexDistance(line, from, to);
  const first = last >= 3 && gap(0, 1) > WILD_END_RATIO * (gap(1, 2) + gap(2, 3)) ? 1 : 0;
  const isEndWild =
    last >= 3 && gap(last, last - 1) > WILD_END_RATIO * (gap(last - 1, last - 2) + gap(last - 2, last - 3));
  const kept = [];
  for (let fix = first; fix <= (isEndWild ? last - 1 : last); fix += 1 + spikeAfter(line, fix)) {
    kept.push(fix);
  }
  return pickVertices(line, kept);
}

/** How many of the fixes that follow one form a spike. */
function spikeAfter(line: PlanarLine, before: number): number {
  const last = line.length / 2 - 1;
  for (let after = before + 2; after <= Math.min(last, before + 1 + MAX_SPIKE_FIXES); after++) {
    // A turn that is merely sparsely sampled has steps as long as its neighbours'.
    const usualStep = Math.min(
      before > 0 ? vertexDistance(line, before - 1, before) : Infinity,
      after < last ? vertexDistance(line, after, after + 1) : Infinity,
    );
    const leg = Math.min(vertexDistance(line, before, before + 1), vertexDistance(line, after - 1, after));
    if (leg > SPIKE_RATIO * Math.max(usualStep, vertexDistance(line, before, after))) {
      return after - before - 1;
    }
  }
  return 0;
}

/** A line's ends, and the vertices that lie more than `gap` from the last one kept, so a wait becomes a point. */
export function thinned(line: PlanarLine, gap: number): PlanarLine {
  const last = line.length / 2 - 1;
  const kept = [0];
  for (let vertex = 1; vertex < last; vertex++) {
    if (vertexDistance(line, kept[kept.length - 1], vertex) > gap) kept.push(vertex);
  }
  if (kept.length > 1 && vertexDistance(line, kept[kept.length - 1], last) <= gap) kept.pop();
  kept.push(last);
  return pickVertices(line, kept);
}

/** How far a line gets from its start. */
export function spanOf(line: PlanarLine): number {
  let span = 0;
  for (let vertex = 1; vertex < line.length / 2; vertex++) {
    span = Math.max(span, vertexDistance(line, 0, vertex));
  }
  return span;
}
