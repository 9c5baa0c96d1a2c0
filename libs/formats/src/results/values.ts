/** About a centimetre. */
export const COORDINATE_DECIMALS = 7;

const MAX_DATE_SECONDS = 8.64e12;

export function rounded(value: number, decimals: number): number {
  const scale = 10 ** decimals;

  return Math.floor(value * scale + 0.5) / scale;
}

let lastMinute = NaN;
let lastMinuteText = '';

/** ISO text in UTC, with milliseconds only if there are any; `null` for an unknown time. */
export function isoTime(unixSeconds: number): string | null {
  if (!(Math.abs(unixSeconds) < MAX_DATE_SECONDS)) return null;
  const milliseconds = Math.round(unixSeconds * 1000);
  const minute = Math.floor(milliseconds / 60_000);
  // Formatting a date is slow, and the fixes of a trace mostly share their minute.
  if (minute !== lastMinute) {
    lastMinute = minute;
    lastMinuteText = new Date(minute * 60_000).toISOString().slice(0, -'00.000Z'.length);
  }
  const seconds = (milliseconds - minute * 60_000) / 1000;
  return `${lastMinuteText}${seconds < 10 ? '0' : ''}${Number.isInteger(seconds) ? seconds : seconds.toFixed(3)}Z`;
}
