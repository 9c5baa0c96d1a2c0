import { median } from '@roadweave/geom';
import { MeasuredLine } from './measured-line.js';
import type { Doubt, FixList, FixView, PartFeature, TraceView } from './views.js';

/** Below this, a step between two fixes is doubtful. */
const SURE_STEP_CONFIDENCE = 0.9;

/** What counts as the cause of a low confidence: the part's length, or the usual distance or step of the stretch's fixes. */
const WEAK = { shortMetres: 300, noisyMetres: 15, sparseMetres: 400 };

type Events = Pick<TraceView, 'flagged' | 'stops'>;

/** A run of doubtful steps. */
interface Stretch extends Omit<Doubt, 'cause' | 'amount'> {
  stepsMetres: number[];
  /** From each of its fixes to the route. */
  distancesMetres: number[];
}

/** Finds the stretches of a trace that the matcher is not sure of, in driving order. */
export function findDoubts(parts: readonly PartFeature[], fixes: FixList, events: Events): Doubt[] {
  const pointsByPart = new Map(parts.map(({ properties }): [unknown, number[]] => [properties.part, []]));
  for (let point = 0; point < fixes.length; point++) {
    const { part, snapped } = fixes.at(point) as FixView;
    if (snapped) pointsByPart.get(part)?.push(point);
  }
  return parts.flatMap(({ geometry, properties }): Doubt[] => {
    if (!geometry) return [];
    const line = new MeasuredLine(geometry.coordinates);
    return doubtfulStretches(properties, line, fixes, pointsByPart.get(properties.part) ?? []).map(
      (stretch) => {
        const { part, fromMetres, toMetres, confidence } = stretch;
        return { part, fromMetres, toMetres, confidence, ...causeOf(stretch, properties, events) };
      },
    );
  });
}

/** A part whose fixes mark no steps on it, as off the roads, is judged as a whole. */
function doubtfulStretches(
  { part, confidence }: PartFeature['properties'],
  line: MeasuredLine,
  fixes: FixList,
  points: readonly number[],
): Stretch[] {
  const snappedAt = (at: number): NonNullable<FixView['snapped']> =>
    fixes.at(points[at])?.snapped as NonNullable<FixView['snapped']>;
  const stretchOf = (fromMetres: number, toMetres: number): Stretch => ({
    part,
    fromMetres,
    toMetres,
    confidence,
    stepsMetres: [],
    distancesMetres: [],
  });
  const alongMetres = line.progress(points.length, (at) => snappedAt(at).position);
  if (!alongMetres.some((metres, at) => metres > alongMetres[at - 1])) {
    return confidence < SURE_STEP_CONFIDENCE ? [stretchOf(0, line.lengthMetres)] : [];
  }

  const stretches: Stretch[] = [];
  for (let at = 1; at < points.length; at++) {
    const [fromMetres, toMetres] = [alongMetres[at - 1], alongMetres[at]];
    const step = snappedAt(at);
    if (!(toMetres > fromMetres && step.confidence < SURE_STEP_CONFIDENCE)) continue;
    if (stretches.at(-1)?.toMetres !== fromMetres) stretches.push(stretchOf(fromMetres, toMetres));
    const open = stretches[stretches.length - 1];
    open.toMetres = toMetres;
    open.confidence +=
      ((step.confidence - open.confidence) * (toMetres - fromMetres)) / (toMetres - open.fromMetres);
    open.stepsMetres.push(toMetres - fromMetres);
    open.distancesMetres.push(step.distanceMetres);
  }
  return stretches;
}

/** The likeliest cause of a stretch's low confidence. It only words a doubt, and raises none. */
function causeOf(
  { part, fromMetres, toMetres, stepsMetres, distancesMetres }: Stretch,
  { kind, lengthMetres, start, end }: PartFeature['properties'],
  { flagged, stops }: Events,
): Pick<Doubt, 'cause' | 'amount'> {
  if (kind === 'offroad') return { cause: 'near-roads' };
  if (lengthMetres < WEAK.shortMetres) {
    const [startTime, endTime] = [start, end].map((time) => Date.parse(time ?? '') / 1000);
    const stoodSeconds = stops.reduce(
      (sum, stop) => sum + Math.max(0, Math.min(endTime, stop.endTime) - Math.max(startTime, stop.startTime)),
      0,
    );
    return stoodSeconds > 0 ? { cause: 'standing', amount: stoodSeconds } : { cause: 'short' };
  }
  const stepMetres = median(stepsMetres);
  if (stepMetres > WEAK.sparseMetres) return { cause: 'sparse', amount: stepMetres };
  const distanceMetres = median(distancesMetres);
  if (distanceMetres > WEAK.noisyMetres) return { cause: 'noisy', amount: distanceMetres };
  const isIrregular = flagged.some(
    (stretch) =>
      stretch.flag !== 'gap' &&
      stretch.flag !== 'mended' &&
      stretch.part === part &&
      stretch.fromMetres <= toMetres &&
      fromMetres <= stretch.toMetres,
  );
  return { cause: isIrregular ? 'irregular' : 'rivals' };
}
