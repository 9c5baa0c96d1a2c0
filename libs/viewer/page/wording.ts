import type { PartFlag } from '@roadweave/core';
import type { ChangeFeature, Doubt } from '../src/map/views.js';

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

export const grouped = (value: number): string => WHOLE.format(value);

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** Never more than seven characters. */
export const brief = (value: number): string => (value < 1e6 ? WHOLE : COMPACT).format(value);

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${grouped(count)} ${count === 1 ? one : many}`;

/** Rounding down keeps "100%" for when it is true. */
export const percent = (share: number): string => `${(Math.floor(1000 * share + 1e-6) / 10).toFixed(1)}%`;

export function distance(metres: number): string {
  if (metres < 999.5) return `${metres < 10 ? metres.toFixed(1) : grouped(metres)} m`;
  return `${metres < 99_950 ? (metres / 1000).toFixed(1) : brief(metres / 1000)} km`;
}

export function duration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 100) return `${Math.round(seconds)} s`;
  if (minutes >= 24 * 60) return `${(minutes / (24 * 60)).toFixed(1)} days`;
  return minutes < 100 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** In UTC, as in every output file. */
export function moment(time: Date): string | undefined {
  return time
    .toJSON()
    ?.replace('T', ' ')
    .replace(/\.\d+Z/, ' UTC');
}

export const FLAGS: Record<PartFlag, string> = {
  'wrong-way': 'Goes against a one-way.',
  'u-turn': 'Turns round.',
  'forbidden-turn': 'Takes a forbidden turn.',
  'off-limits': 'Uses a road that is not meant for it.',
  mended: 'Crosses a small gap in the map.',
  gap: 'Bridges a gap in the fixes.',
};

export const DOUBTS: Record<Doubt['cause'], { title: string; why: string }> = {
  far: { title: 'Far from its fixes', why: 'Reception was poor, or the map is wrong here.' },
  detour: { title: 'A long way round', why: 'No fix shows this detour; the map may lack a link.' },
  silence: { title: 'No fixes', why: 'This is the likeliest way between two distant fixes.' },
};

export function changeTitle({ properties: { change, name, road, oneway } }: ChangeFeature): string {
  const called = name ?? `road ${road}`;
  if (change === 'added') return oneway ? 'Add a one-way road' : 'Add a road';
  if (change === 'moved') return `Move ${called}`;
  return oneway === 'no' ? `Make two-way: ${called}` : `Reverse ${called}`;
}
