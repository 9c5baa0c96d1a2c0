const NAMES = [
  'paper',
  'ink',
  'faint',
  'ground',
  'street',
  'highway',
  'route',
  'doubt',
  'offroad',
  'bad',
  'good',
] as const;

export type Colour = (typeof NAMES)[number];

/** The style sheet's colours, for the colour scheme that holds now. */
export function palette(): Record<Colour, string> {
  const style = getComputedStyle(document.documentElement);
  const entries = NAMES.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]);
  return Object.fromEntries(entries) as Record<Colour, string>;
}

/** From low to high. Both stay apart for readers who confuse red and green. */
export const RAMPS = {
  count: ['#8ecfc9', '#3f9fc8', '#4a62c9', '#9c36b5', '#e8225e'],
  speed: ['#c81d38', '#f07c34', '#e3bd3c', '#4fb3c4', '#2559c9'],
};
