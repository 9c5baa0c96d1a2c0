import type { FixView, PartFeature, Position, TraceView } from '../../src/map/views.js';
import { type Child, element, factList } from '../dom.js';
import { download } from '../download.js';
import { lengthMetresOf } from '../results.js';
import { counted, distance, DOUBTS, duration, FLAGS, grouped, moment, percent } from '../wording.js';
import { confidenceTag, figures, type Row, rowElement } from './rows.js';

/** A row that leads to a place on the map. */
interface Place extends Row {
  line: Position[];
}

/** Of a very long trace, each list shows its start. */
const MOST_ROWS = 200;

/** What became of a trace, and where to look closer. */
export function traceDetails(
  trace: TraceView,
  roadNames: ReadonlyMap<string, string>,
  zoomTo: (line: Position[]) => void,
): Child[] {
  const { reason, start } = trace.parts[0].properties;
  const end = trace.parts[trace.parts.length - 1].properties.end;
  const section = (heading: string, places: Place[]): Child[] =>
    places.length === 0
      ? []
      : [
          element('h3', {}, heading),
          element(
            'ol',
            { className: 'rows' },
            ...places.slice(0, MOST_ROWS).map((place) => rowElement(place, () => zoomTo(place.line))),
          ),
          places.length > MOST_ROWS && note(`And ${grouped(places.length - MOST_ROWS)} more.`),
        ];
  const names = namesAlong(trace, roadNames);
  const isMatched = reason === undefined;

  return [
    element('h2', {}, trace.id),
    element(
      'dl',
      { className: 'figures' },
      ...figures({
        confidence: isMatched ? percent(trace.confidence) : undefined,
        length: isMatched ? distance(lengthMetresOf(trace)) : undefined,
        time: start && end ? duration((Date.parse(end) - Date.parse(start)) / 1000) : undefined,
        fixes: grouped(trace.fixCount),
      }),
    ),
    factList({ Unmatched: reason, Start: start ? moment(new Date(start)) : undefined }),
    trace.fixes.length < trace.fixCount && note(`The map shows ${grouped(trace.fixes.length)} of the fixes.`),
    ...section('Worth a look', [
      ...trace.doubts.map(({ cause, line, lengthMetres }): Place => {
        const { title, why } = DOUBTS[cause];
        return { title, note: why, badge: { text: distance(lengthMetres), tone: 'doubt' }, line };
      }),
      ...ignoredFixes(trace.fixes),
    ]),
    ...section('Parts', isMatched ? trace.parts.map(partPlace) : []),
    names.length > 0 && element('h3', {}, 'By way of'),
    names.length > 0 &&
      element('p', {}, names.slice(0, MOST_ROWS).join(' › '), names.length > MOST_ROWS && ' › …'),
    element('button', { onclick: () => download([trace], trace.id) }, 'Download this trace'),
  ];
}

const note = (text: string): HTMLElement => element('p', { className: 'note' }, text);

function partPlace({ geometry, properties }: PartFeature): Place {
  const { kind, roads, lengthMetres, confidence, flags } = properties;
  const where = kind === 'road' ? `on ${counted(roads.length, 'road')}` : 'off the roads';
  return {
    title: `${distance(lengthMetres)} ${where}`,
    badge: confidenceTag(confidence),
    note:
      kind === 'road' ? flags.map((flag) => FLAGS[flag]).join(' ') : 'No mapped road explains these fixes.',
    line: geometry?.coordinates ?? [],
  };
}

/** A place for each run of outliers. */
function ignoredFixes(fixes: readonly FixView[]): Place[] {
  const runs: Position[][] = [];
  fixes.forEach(({ status, position }, at) => {
    if (status !== 'outlier') return;
    if (fixes[at - 1]?.status !== 'outlier') runs.push([]);
    runs[runs.length - 1].push(position);
  });
  return runs.map((line) => ({
    title: 'Ignored',
    note: 'Too far from the route to belong to it.',
    badge: { text: counted(line.length, 'fix', 'fixes'), tone: 'bad' },
    line,
  }));
}

function namesAlong({ parts }: TraceView, roadNames: ReadonlyMap<string, string>): string[] {
  return parts
    .flatMap(({ properties }) => properties.roads.flatMap((road) => roadNames.get(road) || []))
    .filter((name, at, names) => name !== names[at - 1]);
}
