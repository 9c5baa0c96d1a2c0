/** Which comes first in a date such as `01/02/2024`. */
export type DateOrder = 'day-first' | 'month-first';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const SECONDS_PER_DAY = 86_400;

const ZERO = '0'.charCodeAt(0);

const PLAIN_ISO = /^\d{4}-\d\d-\d\d[T ]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?Z?$/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/;
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)/;
const DAY_AND_MONTH_NAME = /^(?:[a-z]+,? )?(\d\d?)[- ]([a-z]{3})[a-z]*\.?[- ](\d{4})/i;
const MONTH_NAME_AND_DAY = /^(?:[a-z]+,? )?([a-z]{3})[a-z]*\.? (\d\d?),? (\d{4})/i;
const CLOCK =
  /^[T_,\s]*(\d\d?(?=:)|\d\d):?(\d\d)(?::?(\d\d(?:[.,]\d+)?))?\s*([AP]M)?\s*(?:Z|UTC|GMT)?(?:([-+])(\d\d?):?(\d\d)?)?(?: UTC)?$/i;

/**
 * Reads a date, with or without a time of day, as Unix seconds; `NaN` if it is none. No zone means UTC.
 *
 * @param order - Without it, a date whose day and month could be exchanged is `NaN`.
 */
export function parseDateTime(text: string, order?: DateOrder): number {
  if (PLAIN_ISO.test(text)) return parsePlainIso(text);
  const trimmed = text.trim();
  let parts = YEAR_FIRST.exec(trimmed) ?? COMPACT.exec(trimmed);
  let midnight: number;
  if (parts) {
    midnight = midnightOf(+parts[1], +parts[2], +parts[3]);
  } else if ((parts = YEAR_LAST.exec(trimmed))) {
    if (!order && +parts[1] !== +parts[2]) return NaN;
    const [day, month] = order === 'day-first' ? [parts[1], parts[2]] : [parts[2], parts[1]];
    midnight = midnightOf(+parts[3], +month, +day);
  } else if ((parts = DAY_AND_MONTH_NAME.exec(trimmed))) {
    midnight = midnightOf(+parts[3], monthNumber(parts[2]), +parts[1]);
  } else if ((parts = MONTH_NAME_AND_DAY.exec(trimmed))) {
    midnight = midnightOf(+parts[3], monthNumber(parts[1]), +parts[2]);
  } else {
    return NaN;
  }
  return midnight + secondsAfterMidnight(trimmed.slice(parts[0].length));
}

/** The orders in which a date with the year last can be read: one if it settles the matter. */
export function possibleDateOrders(text: string): DateOrder[] {
  if (!YEAR_LAST.test(text.trim())) return [];
  return (['day-first', 'month-first'] as const).filter((order) => !Number.isNaN(parseDateTime(text, order)));
}

/** The form of most files, whose fields lie at fixed places and need not be cut out. */
function parsePlainIso(text: string): number {
  const pairAt = (at: number): number => 10 * (text.charCodeAt(at) - ZERO) + text.charCodeAt(at + 1) - ZERO;
  const midnight = midnightOf(100 * pairAt(0) + pairAt(2), pairAt(5), pairAt(8));
  const fraction = text.length > 20 ? parseFloat(text.slice(19)) : 0;
  return midnight + 3600 * pairAt(11) + 60 * pairAt(14) + pairAt(17) + fraction;
}

function monthNumber(name: string): number {
  return MONTHS.indexOf(name.toLowerCase()) + 1;
}

function midnightOf(year: number, month: number, day: number): number {
  if (year < 1900 || month < 1 || month > 12 || day < 1) return NaN;
  const milliseconds = Date.UTC(year, month - 1, day);
  return day <= 28 || milliseconds < Date.UTC(year, month, 1) ? milliseconds / 1000 : NaN;
}

function secondsAfterMidnight(clock: string): number {
  if (clock === '') return 0;
  const parts = CLOCK.exec(clock);
  if (!parts) return NaN;
  const [, hourText, minuteText, secondText = '0', halfOfDay, zoneSign, zoneHours = 0, zoneMinutes = 0] =
    parts;
  if (halfOfDay && +hourText > 12) return NaN;
  const hours = halfOfDay ? (+hourText % 12) + (halfOfDay.toUpperCase() === 'PM' ? 12 : 0) : +hourText;
  const seconds = Number(secondText.replace(',', '.'));
  const localSeconds = 3600 * hours + 60 * +minuteText + seconds;
  if (+minuteText > 59 || seconds >= 61 || localSeconds > SECONDS_PER_DAY || +zoneHours > 14) return NaN;
  return localSeconds - (zoneSign === '-' ? -1 : 1) * (3600 * +zoneHours + 60 * +zoneMinutes);
}
