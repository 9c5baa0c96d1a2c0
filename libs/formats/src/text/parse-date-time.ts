/** The order of day, month and year in a date such as `01/02/03`. */
export type DateOrder = (typeof DATE_ORDERS)[number];
export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;

/** Turns the reading of a wall clock, in seconds as if it were UTC, into Unix seconds. */
export type LocalToUtc = (localSeconds: number) => number;

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
export const SECONDS_PER_DAY = 86_400;
/** No GPS fix is older. */
const FIRST_SHORT_YEAR = 80;

const ZERO = '0'.charCodeAt(0);

const PLAIN_ISO = /^\d{4}-\d\d-\d\d[T ]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?Z?$/;
const YEAR_FIRST = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)日?/;
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)/;
const UNORDERED = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)/;
const UNORDERED_COMPACT = /^(\d\d)(\d\d)(\d\d)(?=[ T_]\d)/;
const DAY_AND_MONTH_NAME = /^(?:[a-z]+,? )?(\d\d?)[-/ ]([a-z]{3})[a-z]*\.?[-/ ](\d{4}|\d\d(?![\d:]))/i;
const MONTH_NAME_AND_DAY = /^(?:[a-z]+,? )?([a-z]{3})[a-z]*\.? (\d\d?),? (\d{4})/i;
/** These mean different zones in different countries, so only the user can say which. */
export const ZONE_ABBREVIATION = / (?!GMT)[A-Z]{2,4}T$/;
const CLOCK =
  /^[T_,\s]*(\d\d?(?=[:.])|\d\d)[:.]?(\d\d)(?:[:.]?(\d\d(?:[.,]\d+)?))?(?:\s*([AP])\.?M\.?)?(?:\s*(Z|UTC|GMT))?(?:\s*([-+])(\d\d?):?(\d\d)?(?: UTC| \(.*\)|\[.*\])?)?$/i;

/**
 * Reads a date, with or without a time of day, as Unix seconds; `NaN` if it is none.
 *
 * @param order - Without it, a date that can be read in two ways is `NaN`.
 * @param localToUtc - For a time that names no zone. Without it, such a time is UTC.
 */
export function parseDateTime(text: string, order?: DateOrder, localToUtc?: LocalToUtc): number {
  if (PLAIN_ISO.test(text)) {
    const seconds = parsePlainIso(text);
    return localToUtc && !text.endsWith('Z') ? localToUtc(seconds) : seconds;
  }
  const trimmed = text.trim();
  let parts = YEAR_FIRST.exec(trimmed) ?? COMPACT.exec(trimmed);
  let midnight: number;
  if (parts) {
    midnight = midnightOf(+parts[1], +parts[2], +parts[3]);
  } else if ((parts = unorderedParts(trimmed))) {
    midnight = order ? midnightInOrder(parts, order) : onlyMidnight(parts);
  } else if ((parts = DAY_AND_MONTH_NAME.exec(trimmed))) {
    midnight = midnightOf(fullYear(parts[3]), monthNumber(parts[2]), +parts[1]);
  } else if ((parts = MONTH_NAME_AND_DAY.exec(trimmed))) {
    midnight = midnightOf(+parts[3], monthNumber(parts[1]), +parts[2]);
  } else {
    return NaN;
  }
  return atClock(midnight, trimmed.slice(parts[0].length), localToUtc);
}

/** The orders in which a date can be read, if its form leaves that open: one if its numbers settle the matter. */
export function possibleDateOrders(text: string): DateOrder[] {
  const parts = unorderedParts(text.trim());
  return parts ? DATE_ORDERS.filter((order) => !Number.isNaN(midnightInOrder(parts, order))) : [];
}

/** The form of most files, whose fields lie at fixed places and need not be cut out. */
function parsePlainIso(text: string): number {
  const pairAt = (at: number): number => 10 * (text.charCodeAt(at) - ZERO) + text.charCodeAt(at + 1) - ZERO;
  const midnight = midnightOf(100 * pairAt(0) + pairAt(2), pairAt(5), pairAt(8));
  const fraction = text.length > 20 ? parseFloat(text.slice(19)) : 0;
  return midnight + 3600 * pairAt(11) + 60 * pairAt(14) + pairAt(17) + fraction;
}

function unorderedParts(text: string): RegExpExecArray | null {
  return UNORDERED.exec(text) ?? UNORDERED_COMPACT.exec(text);
}

function midnightInOrder([, first, second, third]: string[], order: DateOrder): number {
  if (order === 'dmy') return midnightOf(fullYear(third), +second, +first);
  if (order === 'mdy') return midnightOf(fullYear(third), +first, +second);
  return first.length === 2 && third.length === 2 ? midnightOf(fullYear(first), +second, +third) : NaN;
}

function onlyMidnight(parts: string[]): number {
  const readings = DATE_ORDERS.map((order) => midnightInOrder(parts, order)).filter(Number.isFinite);
  return new Set(readings).size === 1 ? readings[0] : NaN;
}

function fullYear(digits: string): number {
  return +digits + (digits.length > 2 ? 0 : +digits < FIRST_SHORT_YEAR ? 2000 : 1900);
}

function monthNumber(name: string): number {
  return MONTHS.indexOf(name.toLowerCase()) + 1;
}

function midnightOf(year: number, month: number, day: number): number {
  if (year < 1900 || month < 1 || month > 12 || day < 1) return NaN;
  const milliseconds = Date.UTC(year, month - 1, day);
  return day <= 28 || milliseconds < Date.UTC(year, month, 1) ? milliseconds / 1000 : NaN;
}

function atClock(midnight: number, clock: string, localToUtc?: LocalToUtc): number {
  const parts = CLOCK.exec((localToUtc ? clock.replace(ZONE_ABBREVIATION, '') : clock) || '0:00');
  if (!parts) return NaN;
  const [, hourText, minutes, secondText = '0', halfOfDay, utc, zoneSign, zoneHours = 0, zoneMinutes = 0] =
    parts;
  if (halfOfDay && +hourText > 12) return NaN;
  const hours = halfOfDay ? (+hourText % 12) + (halfOfDay.toUpperCase() === 'P' ? 12 : 0) : +hourText;
  const seconds = Number(secondText.replace(',', '.'));
  const sinceMidnight = 3600 * hours + 60 * +minutes + seconds;
  if (+minutes > 59 || seconds >= 61 || sinceMidnight > SECONDS_PER_DAY || +zoneHours > 14) return NaN;
  if (localToUtc && !utc && !zoneSign) return localToUtc(midnight + sinceMidnight);
  return midnight + sinceMidnight - (zoneSign === '-' ? -1 : 1) * (3600 * +zoneHours + 60 * +zoneMinutes);
}
