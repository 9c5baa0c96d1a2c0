import type { FixStatus } from '@roadweave/core';
import type { Doubt, FixView, PassView, RoadView, TrafficView } from '../../src/map/views.js';
import { type Child, element, factList } from '../dom.js';
import { roadLink } from '../road-link.js';
import { counted, distance, DOUBTS, grouped, moment } from '../wording.js';

const STATUSES: Record<FixStatus, string> = {
  matched: 'Matched',
  offroad: 'Off the roads',
  outlier: 'Ignored: too far from the route',
  unmatched: 'Unmatched',
  invalid: 'No position',
};

const card = (title: string, facts: Record<string, Child>): HTMLElement =>
  element('div', {}, element('h2', {}, title), factList(facts));

export function fixCard(fix: FixView, roadNames: ReadonlyMap<string, string>): HTMLElement {
  const { row, time, status, position, snapped } = fix;
  return card(`Fix ${grouped(row)}`, {
    Status: STATUSES[status],
    Time: time !== undefined && moment(new Date(1000 * time)),
    Road: snapped && (roadNames.get(snapped.road) || snapped.road),
    Distance: snapped && distance(snapped.distanceMetres),
    'Lat, lon': `${position[1].toFixed(6)}, ${position[0].toFixed(6)}`,
  });
}

export function doubtCard({ cause, lengthMetres }: Doubt): HTMLElement {
  return card(DOUBTS[cause].title, { Length: distance(lengthMetres), Why: DOUBTS[cause].why });
}

/** @param open - Shows the whole trace, if the report holds it. */
export function passCard({ trace }: PassView, open?: () => void): HTMLElement {
  return card('Pass', { Trace: open ? element('button', { onclick: open }, trace) : trace });
}

export function roadCard(road: RoadView, traffic: readonly TrafficView[], isOsm: boolean): HTMLElement {
  const going = (direction: TrafficView['direction']): Child => {
    const { traversals, medianSpeedKmh } = traffic.find((one) => one.direction === direction) ?? {};
    const speed = medianSpeedKmh === undefined ? '' : `, ${grouped(medianSpeedKmh)} km/h`;
    return traversals !== undefined && counted(traversals, 'traversal') + speed;
  };
  return card(road.name || 'Unnamed road', {
    Road: roadLink(road.id, isOsm),
    Class: [road.roadClass, road.oneway !== 0 && 'one-way'].filter(Boolean).join(', '),
    Forward: going('forward'),
    Backward: going('backward'),
  });
}
