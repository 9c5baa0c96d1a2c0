import type { Feature } from 'geojson';
import { element } from '../dom.js';
import { grouped } from '../wording.js';
import type { Role } from './shapes.js';
import type { Measure } from './traffic.js';

interface Key {
  label: string;
  colour: string;
  isDot?: boolean;
  /** Whether it explains a shape with these properties. */
  fits(shape: { role?: Role; status?: string; isBackward?: boolean }): boolean;
}

const KEYS: Key[] = [
  { label: 'Route', colour: 'route', fits: ({ role }) => role === 'route' || role === 'unsure' },
  { label: 'Doubtful', colour: 'doubt', fits: ({ role }) => role === 'doubt' || role === 'unsure' },
  { label: 'Off-road', colour: 'offroad', fits: ({ role }) => role === 'offroad' },
  { label: 'Start', colour: 'good', isDot: true, fits: ({ role }) => role === 'start' },
  { label: 'Fix', colour: 'ink', isDot: true, fits: ({ status }) => status === 'matched' },
  { label: 'Ignored fix', colour: 'bad', isDot: true, fits: ({ status }) => status === 'outlier' },
  { label: 'Unmatched fix', colour: 'bad', isDot: true, fits: ({ status }) => status === 'unmatched' },
  { label: 'Old line', colour: 'bad', fits: ({ role }) => role === 'old' },
  { label: 'New line', colour: 'good', fits: ({ role }) => role === 'new' },
  { label: 'Pass', colour: 'route', fits: ({ isBackward }) => isBackward === false },
  { label: 'Pass backward', colour: 'offroad', fits: ({ isBackward }) => isBackward === true },
];

function entry({ label, colour, isDot }: Omit<Key, 'fits'>): HTMLElement {
  const swatch = element('i', { className: isDot ? 'dot' : '' });
  swatch.style.background = `var(--${colour})`;
  return element('span', {}, swatch, label);
}

/** Explains the kinds of shape that are there, and no others. */
export function shapesLegend(shapes: readonly Feature[]): HTMLElement[] {
  return KEYS.filter((key) => shapes.some(({ properties }) => key.fits(properties ?? {}))).map(entry);
}

/** @param classes - The least value of each colour. */
export function trafficLegend(measure: Measure, classes: readonly number[]): HTMLElement[] {
  return [
    element('span', {}, measure === 'count' ? 'Traversals' : 'Median km/h'),
    ...classes.map((least, step) => entry({ label: `${grouped(least)}+`, colour: `${measure}-${step}` })),
  ];
}
