import { distanceMetres, distanceToSegment, LocalProjection, median, nearestShare } from '@roadweave/geom';
import type { Doubt, FixView, PartFeature, Position } from './views.js';

/** A fix is far from its road beyond this many times the trace's usual distance, kept between these metres. */
const FAR = { timesUsual: 5, leastMetres: 30, mostMetres: 75 };
/** A step is a detour if the route is this many times the straight line, and these metres more. */
const DETOUR = { timesStraight: 2, metres: 150 };
/** A step is a silence beyond both these metres and this many times the trace's usual step. */
const SILENCE = { metres: 500, timesUsual: 8 };
/** Noise may place a fix this far behind the ones before it. */
const JITTER_METRES = 50;
/** A snapped position is on the route's line, but for rounding. */
const ON_LINE_METRES = 0.5;
/** Each search that fails walks the rest of the line, so they are rationed. */
const MOST_LOST_FIXES = 50;

type Snapped = NonNullable<FixView['snapped']>;

/** Where a fix lies on a part's line. */
interface Station extends Snapped {
  /** The vertex at which its segment starts. */
  segment: number;
  alongMetres: number;
}

const metresBetween = (a: Position, b: Position): number => distanceMetres(a[0], a[1], b[0], b[1]);

/** Finds the stretches of a trace's road parts that its fixes, in driving order, support poorly. */
export function findDoubts(parts: readonly PartFeature[], fixes: readonly FixView[]): Doubt[] {
  const snapped = fixes.flatMap((fix) => fix.snapped ?? []);
  const usualMetres = median(snapped.map((fix) => fix.distanceMetres));
  const farMetres = Math.min(FAR.mostMetres, Math.max(FAR.leastMetres, FAR.timesUsual * usualMetres));
  const byPart = new Map(parts.map(({ properties }): [number, Snapped[]] => [properties.part, []]));
  for (const fix of snapped) byPart.get(fix.part)?.push(fix);

  return parts.flatMap(({ geometry, properties: { kind, part } }) => {
    if (kind !== 'road' || !geometry) return [];
    const line = geometry.coordinates;
    return doubtsAlong(line, stationsOn(line, byPart.get(part) ?? []), farMetres);
  });
}

function doubtsAlong(line: Position[], stations: Station[], farMetres: number): Doubt[] {
  const stepsMetres = stations.slice(1).map((to, at) => to.alongMetres - stations[at].alongMetres);
  const usualStepMetres = median(stepsMetres);
  const silenceMetres = Math.max(SILENCE.metres, SILENCE.timesUsual * usualStepMetres);
  const causeOf = (from: Station, to: Station, metres: number): Doubt['cause'] | undefined => {
    if (metres > silenceMetres) return 'silence';
    if (Math.max(from.distanceMetres, to.distanceMetres) > farMetres) return 'far';
    const straightMetres = metresBetween(from.position, to.position);
    return metres > DETOUR.timesStraight * straightMetres + DETOUR.metres ? 'detour' : undefined;
  };

  const doubts: Doubt[] = [];
  let open: Doubt | undefined;
  stepsMetres.forEach((metres, at) => {
    const [from, to] = [stations[at], stations[at + 1]];
    const cause = causeOf(from, to, metres);
    if (cause !== open?.cause) {
      open = cause && { cause, part: from.part, line: [from.position], lengthMetres: 0 };
      if (open) doubts.push(open);
    }
    if (!open) return;
    for (let vertex = from.segment + 1; vertex <= to.segment; vertex++) open.line.push(line[vertex]);
    open.line.push(to.position);
    open.lengthMetres += metres;
  });
  return doubts;
}

/** Walks along a line to each fix that gets further, so that a road which is driven twice gets each pass's own. */
function stationsOn(line: Position[], fixes: readonly Snapped[]): Station[] {
  const vertexMetres = [0];
  for (let vertex = 1; vertex < line.length; vertex++) {
    vertexMetres.push(vertexMetres[vertex - 1] + metresBetween(line[vertex - 1], line[vertex]));
  }
  const stationAfter = (last: Station | undefined, fix: Snapped): Station | undefined => {
    const frame = new LocalProjection(fix.position[0], fix.position[1]);
    const leastMetres = (last?.alongMetres ?? 0) - JITTER_METRES;
    let segment = last?.segment ?? 0;
    while (segment > 0 && vertexMetres[segment] > leastMetres) segment--;
    for (; segment + 1 < line.length; segment++) {
      const x = frame.eastMetres(line[segment][0]);
      const y = frame.northMetres(line[segment][1]);
      const stepX = frame.eastMetres(line[segment + 1][0]) - x;
      const stepY = frame.northMetres(line[segment + 1][1]) - y;
      if (distanceToSegment(x, y, stepX, stepY) > ON_LINE_METRES) continue;
      const segmentMetres = vertexMetres[segment + 1] - vertexMetres[segment];
      const alongMetres = vertexMetres[segment] + nearestShare(x, y, stepX, stepY) * segmentMetres;
      if (alongMetres >= leastMetres) return { ...fix, segment, alongMetres };
    }
    return undefined;
  };

  const stations: Station[] = [];
  let lostCount = 0;
  for (const fix of fixes) {
    const last = stations.at(-1);
    const station = stationAfter(last, fix);
    if (!station && ++lostCount === MOST_LOST_FIXES) break;
    if (station && station.alongMetres > (last?.alongMetres ?? -1)) stations.push(station);
  }
  return stations;
}
