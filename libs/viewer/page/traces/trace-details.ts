import type { FixStatus } from '@roadweave/core';
import type { FixView, TraceView } from '../../src/map/views.js';
import { card, element, factList, note } from '../dom.js';
import { download } from '../download.js';
import type { OpenItem, Stage } from '../items.js';
import { figures, MOST_ROWS, rowSection } from '../panel/rows.js';
import type { Results } from '../results.js';
import { distance, duration, grouped, moment, percent } from '../wording.js';
import { metresOutside, type Place, placesOf, whyUnmatched } from './places.js';
import { SpeedChart } from './speed-chart.js';
import { traceShapes } from './trace-shapes.js';

const STATUSES: Record<FixStatus, string> = {
  matched: 'Matched',
  offroad: 'Off the roads',
  outlier: 'Ignored: too far from the route',
  unmatched: 'Unmatched',
  invalid: 'No position',
};

export const lengthMetresOf = ({ parts }: TraceView): number =>
  parts.reduce((metres, { properties }) => metres + properties.lengthMetres, 0);

/** What became of a trace, and where to look closer. */
export function openTrace(trace: TraceView, { roadNames, bounds }: Results, stage: Stage): OpenItem {
  const { id, parts, fixes, fixCount } = trace;
  const { start, kind } = parts[0].properties;
  const [startTime, endTime] = [start, parts.at(-1)?.properties.end].map(
    (time) => Date.parse(time ?? '') / 1000,
  );
  const isMatched = kind !== 'unmatched';
  const roads = parts.flatMap(({ properties }) => properties.roads);
  const names = roads
    .flatMap((road) => roadNames.get(road) || [])
    .filter((name, at, all) => name !== all[at - 1]);
  const sections = placesOf(trace);
  const places = Object.values(sections).flat();
  const chart = new SpeedChart(trace, roadNames, stage);
  const goTo = (place: Place): void => {
    if (place.time !== undefined) chart.goTo(place.time);
    stage.mark(place);
  };

  return {
    details: [
      element('h2', {}, id),
      figures({
        confidence: isMatched && percent(trace.confidence),
        length: isMatched && distance(lengthMetresOf(trace)),
        time: endTime >= startTime && duration(endTime - startTime),
        fixes: grouped(fixCount),
      }),
      factList({ Unmatched: !isMatched && whyUnmatched(trace, bounds), Start: moment(startTime) }),
      !isMatched &&
        metresOutside(trace, bounds) > 0 &&
        element('button', { onclick: stage.showWholeMap }, 'Go back to the map'),
      fixes.length < fixCount && note(`The map and the chart show ${grouped(fixes.length)} of the fixes.`),
      ...chart.elements(),
      ...Object.entries(sections).flatMap(([heading, rows]) => rowSection(heading, rows, goTo)),
      names.length > 0 && element('h3', {}, 'By way of'),
      names.length > 0 &&
        element('p', {}, names.slice(0, MOST_ROWS).join(' › '), names.length > MOST_ROWS && ' › …'),
      element('button', { onclick: () => download(parts, id) }, 'Download this trace'),
    ],
    shapes: traceShapes(trace, places),
    // A route keeps one wild fix from shrinking the trace to a dot.
    framing: parts.map(({ geometry }) => geometry?.coordinates ?? fixes.map(({ position }) => position)),
    roads: new Set(roads),
    click: ({ role, at = 0 }) => {
      if (role !== 'fix') {
        return card(
          places[at].title,
          { [role === 'stop' ? 'For' : 'Length']: places[at].badge?.text },
          note(places[at].note),
        );
      }
      const { time, part } = fixes[at];
      if (time !== undefined && part !== undefined) chart.goTo(time, part);
      return fixCard(fixes[at], roadNames);
    },
  };
}

function fixCard(fix: FixView, roadNames: ReadonlyMap<string, string>): HTMLElement {
  const { row, time, status, position, snapped } = fix;
  return card(`Fix ${grouped(row)}`, {
    Status: STATUSES[status],
    Time: moment(time),
    Road: snapped && (roadNames.get(snapped.road) || snapped.road),
    Distance: snapped && distance(snapped.distanceMetres),
    Confidence: snapped && percent(snapped.confidence),
    'Lat, lon': `${position[1].toFixed(6)}, ${position[0].toFixed(6)}`,
  });
}
