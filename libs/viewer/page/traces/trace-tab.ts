import { boxOf } from '../../src/map/box.js';
import type { TraceView } from '../../src/map/views.js';
import { note } from '../dom.js';
import { download } from '../download.js';
import type { Item, Tab } from '../items.js';
import type { Row, Tag } from '../panel/rows.js';
import type { Results } from '../results.js';
import { BY_NAME, counted, distance, dotted, grouped } from '../wording.js';
import { confidenceTag, describeDoubt, SURE_CONFIDENCE, whyUnmatched } from './places.js';
import { lengthMetresOf, openTrace } from './trace-details.js';
import { traceOutline } from './trace-shapes.js';

const isStub = ({ fixCount }: TraceView): boolean => fixCount < 2;

const ORDERS: Record<string, (a: TraceView, b: TraceView) => number> = {
  'Least confident': (a, b) => a.confidence - b.confidence,
  Longest: (a, b) => lengthMetresOf(b) - lengthMetresOf(a),
  'By name': (a, b) => BY_NAME.compare(a.id, b.id),
};

export function traceTab(results: Results): Tab | undefined {
  const { traces, batch } = results;
  if (!batch) return undefined;
  const items = traces.map((trace): Item & { trace: TraceView } => ({
    trace,
    address: ['trace', trace.id],
    row: () => rowOf(trace, results),
    roads: () => trace.parts.flatMap(({ properties }) => properties.roads),
    outline: () => traceOutline(trace),
    open: (stage) => openTrace(trace, results, stage),
  }));
  const parts = traces.flatMap((trace) => trace.parts);
  const [isAll, stubCount] = [traces.length === batch.traces, traces.filter(isStub).length];
  return {
    name: 'traces',
    label: 'Traces',
    noun: 'trace',
    placeholder: 'Name, flag or road',
    addressKeys: ['trace'],
    items: () => items,
    orders: Object.keys(ORDERS),
    sorted: (order) =>
      items.toSorted(
        ({ trace: a }, { trace: b }) => Number(isStub(a)) - Number(isStub(b)) || ORDERS[order](a, b),
      ),
    // The parts off the roads may lie anywhere.
    box: () =>
      boxOf(
        parts.map(({ geometry, properties }) => (properties.kind === 'road' && geometry?.coordinates) || []),
      ),
    limit: isAll
      ? undefined
      : `This report holds the ${counted(traces.length, 'least confident trace')} that fit. The figures above, and the roads' counts and speeds, are of all ${grouped(batch.traces)} traces.`,
    heading: () => [
      stubCount > 0 && note(`The list ends with ${counted(stubCount, 'trace')} of one fix or none.`),
    ],
    download: { label: 'Download', save: () => download(parts, isAll ? 'routes' : 'least-confident-routes') },
  };
}

function rowOf(trace: TraceView, { bounds }: Results): Row {
  const { id, confidence, doubts, fixCount } = trace;
  const parts = trace.parts.map(({ properties }) => properties);
  if (parts[0].kind === 'unmatched') {
    return { title: id, badge: { text: 'unmatched', tone: 'bad' }, note: whyUnmatched(trace, bounds) };
  }
  const tags: Tag[] = [];
  if (parts.some(({ kind }) => kind === 'offroad')) tags.push({ text: 'off-road', tone: 'offroad' });
  if (doubts.length > 0) tags.push({ text: 'doubtful', tone: 'doubt' });
  for (const text of new Set(parts.flatMap(({ flags }) => flags))) tags.push({ text, tone: '' });
  const [longest] = doubts.toSorted((a, b) => b.toMetres - b.fromMetres - (a.toMetres - a.fromMetres));
  return {
    title: id,
    badge: confidenceTag(confidence),
    note: dotted(
      distance(lengthMetresOf(trace)),
      counted(fixCount, 'fix', 'fixes'),
      confidence < SURE_CONFIDENCE && longest && describeDoubt(longest).title,
    ),
    tags,
  };
}
