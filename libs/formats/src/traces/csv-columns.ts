/** Patterns for plain names (see {@link plainName}), the most telling first. */
const NAMES = {
  lon: [
    '(gps|pos|position|location|vehicle)?(lon|lng|long|longitude)(deg|degrees|dd|wgs84|ew)?',
    '(point|pos)?x(coord)?',
    'easting',
  ],
  lat: [
    '(gps|pos|position|location|vehicle)?(lat|latitude)(deg|degrees|dd|wgs84|ns)?',
    '(point|pos)?y(coord)?',
    'northing',
  ],
  eastOrWest: ['ew', '(lon|lng|longitude)(dir|direction|hemisphere|ref)'],
  northOrSouth: ['ns', '(lat|latitude)(dir|direction|hemisphere|ref)'],
  time: [
    '(gps|fix|position|location|device)(timestamp|datetime|time)(utc)?',
    '(utc|unix|epoch)?(timestamp|datetime)(utc|iso|s|sec|seconds|ms|millis)?',
    '(utc|unix|epoch|iso)?time(utc|iso|s|sec|seconds|ms|millis|ofday)?',
    '(ts|t|epoch|unix|utc|seconds)(ms|millis)?|recorded(at)?(time)?|when',
  ],
  date: ['(gps|utc|local)?date(utc)?'],
  trip: [
    'trace(id|no|nr|number|name)?',
    '(trip|journey|ride|drive|traj|trajectory)(id|no|nr|number|name)?',
    'track(id|no|nr|number|name|fid)|(session|run|tour)(id)?',
  ],
  vehicle: [
    '(vehicle|veh|car|taxi|cab|bus|truck|van|bike)(id|no|nr|number|name|ref)?',
    '(device|tracker|asset)(id|no|nr|number|name)?|unit(id|no|nr|number|name)|imei|vin',
    '(licen[cs]e|number)?plate(no|number)?|registration',
    '(driver|user|rider|courier)(id|no|nr|number|name)?',
  ],
  /** These name a trace in some files, and number the rows or hold something else in others. */
  possibleId: ['id|uid|uuid|identifier', 'unit'],
  track: ['track'],
  accuracy: ['(gps|horizontal|h|position|location)?accuracy(m|metres|meters)?|hacc', 'hdop'],
  heading: ['(gps)?(heading|bearing|course|azimuth)(deg|degrees)?|cog'],
  speed: ['(gps|ground)?(speed|velocity)(in)?(kmh|kph|kmph|mph|ms|mps|knots|kn)?|sog'],
};

const PATTERNS = Object.entries(NAMES).map(
  ([role, names]) => [role, names.map((name) => new RegExp(`^(${name})$`))] as const,
);

/** The index of the column that has each role, or -1. */
export type Columns = Record<keyof typeof NAMES, number>;

/** A column's name without case, punctuation and remarks in brackets: `lat` for `Lat. (deg)`. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/\([^()]*\)|\[[^[\]]*\]|[^\p{L}\p{N}]/gu, '');
}

/** Recognises the columns of a table of fixes by their names. */
export function findColumns(header: readonly string[]): Columns {
  const names = header.map(plainName);
  const find = (patterns: RegExp[]): number =>
    patterns.map((pattern) => names.findIndex((name) => pattern.test(name))).find((column) => column >= 0) ??
    -1;
  return Object.fromEntries(PATTERNS.map(([role, patterns]) => [role, find(patterns)])) as Columns;
}

/** A row's cell; empty if the row is too short or the column is -1. */
export function cellAt(row: readonly string[], column: number): string {
  return column >= 0 && column < row.length ? row[column] : '';
}

/** A long number that a spreadsheet has cut to six digits. */
export const ROUNDED_BY_SPREADSHEET = /^\d([.,]\d{1,5})?E\+\d\d$/;

/** How many rows show what a column holds. */
export const SHORT_SAMPLE_ROWS = 500;
/** How many rows are searched for rarer evidence: an id that comes again, or a day above 12. */
export const LONG_SAMPLE_ROWS = 100_000;
