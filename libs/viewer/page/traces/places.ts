import type { PartFlag } from '@roadweave/core';
import { wrapDegrees } from '@roadweave/geom';
import { MeasuredLine, metresBetween } from '../../src/map/measured-line.js';
import type {
  Box,
  Doubt,
  FixView,
  FlaggedView,
  PartFeature,
  Position,
  StopView,
  TraceView,
} from '../../src/map/views.js';
import type { Mark } from '../items.js';
import type { Role } from '../map/shapes.js';
import type { Row, Tag } from '../panel/rows.js';
import { clock, counted, distance, dotted, duration, percent, roadTitle } from '../wording.js';

/** A row of a trace's details that leads to a place on the map. */
export interface Place extends Row, Mark {
  /** How it is drawn before it is picked, if at all. */
  role?: Role;
  /** Unix seconds, where the trace has them. */
  time?: number;
}

/** From this on, the confidence of a trace or a part is shown in green. */
export const SURE_CONFIDENCE = 0.8;
/** Below this, it is shown in red. */
const POOR_CONFIDENCE = 0.6;

const FLAGS: Record<PartFlag, string> = {
  'wrong-way': 'Goes against a one-way',
  'u-turn': 'Turns round',
  'forbidden-turn': 'Takes a forbidden turn',
  'off-limits': 'Uses a road that is closed to it',
  mended: 'Crosses a small gap in the map',
  gap: 'No fixes',
};

export function describeDoubt({ cause, amount = 0 }: Doubt): { title: string; note: string } {
  const [title, note] = {
    standing: [
      `Stood still for ${duration(amount)}`,
      'It hardly moved, so this route may be only the drift of its receiver.',
    ],
    short: ['Too short to be sure', 'So short a drive fits several roads.'],
    noisy: [
      'Noisy fixes',
      `Here they lie about ${distance(amount)} from the route, so nearby roads fit too.`,
    ],
    sparse: ['Few fixes', `Here they are about ${distance(amount)} apart, which leaves several ways open.`],
    irregular: ['An unusual route', 'It turns round or breaks a rule of the map, as wrong routes often do.'],
    rivals: [
      'Other routes may fit',
      'Its fixes are close and sound, but do not rule out the roads beside it.',
    ],
    'near-roads': ['May be off the roads', 'The map may lack a road here, or reception was poor.'],
  }[cause];
  return { title, note };
}

export function confidenceTag(confidence: number): Tag {
  const tone = confidence >= SURE_CONFIDENCE ? 'good' : confidence >= POOR_CONFIDENCE ? 'doubt' : 'bad';
  return { text: percent(confidence), tone };
}

/** How far from a box the nearest of a trace's fixes lies. */
export function metresOutside({ fixes }: TraceView, [west, south, east, north]: Box): number {
  const halfWidth = ((east - west + 360) % 360) / 2;
  const distancesMetres = fixes.map(({ position: [lon, lat] }) => {
    const offset = wrapDegrees(lon - west - halfWidth);
    const nearest = [
      Math.max(-halfWidth, Math.min(halfWidth, offset)),
      Math.max(south, Math.min(north, lat)),
    ];
    return metresBetween([offset, lat], nearest);
  });
  return fixes.length > 0 ? Math.min(...distancesMetres) : 0;
}

export const looksSwapped = ({ parts }: TraceView): boolean =>
  parts[0].properties.reason?.includes('swapped') ?? false;

export function whyUnmatched(trace: TraceView, bounds: Box): string | undefined {
  const metres = looksSwapped(trace) ? 0 : metresOutside(trace, bounds);
  return metres > 0 ? `it lies ${distance(metres)} outside the map` : trace.parts[0].properties.reason;
}

/** Gives the line of a stretch of one of a trace's parts. */
export function lineCutter({ parts }: TraceView): (stretch: Doubt | FlaggedView) => Position[] {
  const lines: MeasuredLine[] = [];
  return ({ part, fromMetres, toMetres }) => {
    lines[part] ??= new MeasuredLine(parts[part].geometry?.coordinates ?? []);
    return toMetres > fromMetres ? lines[part].between(fromMetres, toMetres) : [lines[part].at(fromMetres)];
  };
}

/** The places of a trace, by the heading that they stand under. */
export function placesOf(trace: TraceView): Record<string, Place[]> {
  const { doubts, flagged, fixes, stops, parts } = trace;
  const lineOf = lineCutter(trace);
  const gaps = flagged.filter(({ flag }) => flag === 'gap');
  return {
    'Worth a look': [
      ...doubts.map((doubt) => doubtPlace(doubt, lineOf(doubt))),
      ...flagged.filter(({ flag }) => flag !== 'gap').map((stretch) => flagPlace(stretch, lineOf(stretch))),
      ...ignoredFixes(fixes),
    ],
    'Inferred stretches': gaps.map((gap) => gapPlace(gap, lineOf(gap))),
    Stops: stops.map(stopPlace),
    Parts: parts.flatMap(partPlace),
  };
}

/** JSON has `null` for a time that is not known. */
const known = (time: number): number | undefined => (Number.isFinite(time) ? time : undefined);

function doubtPlace(doubt: Doubt, line: Position[]): Place {
  const { title, note } = describeDoubt(doubt);
  const badge = { text: distance(doubt.toMetres - doubt.fromMetres), tone: 'doubt' } as const;
  return {
    title,
    note: dotted(`${percent(doubt.confidence)} confidence`, note),
    badge,
    line,
    label: title,
    role: 'doubt',
  };
}

function flagPlace(
  { flag, road, name, fromMetres, toMetres, startTime }: FlaggedView,
  line: Position[],
): Place {
  const [label, time] = [roadTitle(road, name), known(startTime)];
  return {
    title: FLAGS[flag],
    note: dotted(flag === 'forbidden-turn' ? `Into ${label}` : label, clock(time)),
    badge: line.length > 1 ? { text: distance(toMetres - fromMetres), tone: 'bad' } : undefined,
    line,
    label,
    time,
    role: 'flag',
  };
}

function gapPlace(
  { road, name, fromMetres, toMetres, startTime, endTime }: FlaggedView,
  line: Position[],
): Place {
  const [title, time] = [FLAGS.gap, known(startTime)];
  return {
    title,
    note: dotted(
      `The likeliest way, by ${roadTitle(road, name)}`,
      time !== undefined && `${clock(time)} to ${clock(endTime)}`,
    ),
    badge: { text: distance(toMetres - fromMetres), tone: 'doubt' },
    line,
    label: title,
    time,
    role: 'inferred',
  };
}

function stopPlace({ lon, lat, road, name, startTime, endTime }: StopView): Place {
  const title = road ? roadTitle(road, name) : 'Off the roads';
  return {
    title,
    note: `Stood from ${clock(startTime)} to ${clock(endTime)}`,
    badge: { text: duration(endTime - startTime), tone: '' },
    line: [[lon, lat]],
    label: title,
    time: startTime,
    role: 'stop',
  };
}

function partPlace({
  geometry,
  properties: { kind, roads, lengthMetres, confidence },
}: PartFeature): Place[] {
  const title = `${distance(lengthMetres)} ${kind === 'road' ? `on ${counted(roads.length, 'road')}` : 'off the roads'}`;
  const note = kind === 'road' ? undefined : 'No mapped road explains these fixes.';
  return geometry
    ? [{ title, note, badge: confidenceTag(confidence), line: geometry.coordinates, label: title }]
    : [];
}

/** A place for each run of outliers. */
function ignoredFixes(fixes: readonly FixView[]): Place[] {
  const runs: FixView[][] = [];
  fixes.forEach((fix, at) => {
    if (fix.status !== 'outlier') return;
    if (fixes[at - 1]?.status !== 'outlier') runs.push([]);
    runs[runs.length - 1].push(fix);
  });
  return runs.map((run) => ({
    title: 'Ignored',
    note: dotted('Too far from the route to belong to it', clock(run[0].time)),
    badge: { text: counted(run.length, 'fix', 'fixes'), tone: 'bad' },
    line: run.map(({ position }) => position),
    label: 'Ignored',
  }));
}
