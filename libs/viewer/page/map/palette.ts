/** How many colours `theme.css` has for counts, and for speeds. */
export const RAMP_LENGTH = 5;

/** One of the colours in `theme.css`, for the colour scheme that holds now. */
export function themeColour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** A value for each step of a ramp, from low to high. */
export function alongRamp<Value>(valueOf: (step: number) => Value): Value[] {
  return Array.from({ length: RAMP_LENGTH }, (_, step) => valueOf(step));
}
