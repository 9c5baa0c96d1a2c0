import { element } from '../dom.js';
import { grouped } from '../wording.js';
import { type Colour, RAMPS } from './palette.js';
import type { Measure } from './traffic.js';

type Key = [label: string, colour: Colour, shape?: 'dot'];

const ROUTE_KEYS: Key[] = [
  ['Route', 'route'],
  ['Doubtful', 'doubt'],
  ['Off-road', 'offroad'],
];
const CHANGE_KEYS: Key[] = [
  ['Old line', 'bad'],
  ['New line', 'good'],
];
const KEYS: Record<'traces' | 'trace' | 'changes' | 'change', Key[]> = {
  traces: ROUTE_KEYS,
  trace: [...ROUTE_KEYS, ['Fix', 'ink', 'dot'], ['Ignored', 'bad', 'dot'], ['Start', 'good', 'dot']],
  changes: CHANGE_KEYS,
  change: [...CHANGE_KEYS, ['Pass', 'route'], ['Pass the other way', 'offroad']],
};

function entry(label: string, background: string, className = ''): HTMLElement {
  const swatch = element('i', { className });
  swatch.style.background = background;
  return element('span', {}, swatch, label);
}

export function shapesLegend(shown: keyof typeof KEYS): HTMLElement[] {
  return KEYS[shown].map(([label, colour, shape]) => entry(label, `var(--${colour})`, shape));
}

/** @param classes - The least value of each colour. */
export function trafficLegend(measure: Measure, classes: readonly number[]): HTMLElement[] {
  return [
    element('span', {}, measure === 'count' ? 'Traversals' : 'Median km/h'),
    ...classes.map((least, at) => entry(`${grouped(least)}+`, RAMPS[measure][at])),
  ];
}
