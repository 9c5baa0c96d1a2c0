import { type JsonObject, membersOf, toNumber } from '../text/json-values.js';
import { parseDateTime } from '../text/parse-date-time.js';

/** The lists in Takeout's Records.json and monthly files, and in the Timeline export of Android. */
export const GOOGLE_LISTS = ['locations', 'timelineObjects', 'semanticSegments', 'rawSignals'];

const UNITS_PER_DEGREE = 1e7;
const TIMELINE_KINDS = ['timelinePath', 'visit', 'activity', 'timelineMemory'];

/** Picks the fixes out of Google's location exports, as records with the usual names. */
export class GoogleRecords {
  private hasPaths = false;

  /** Whether an object is a segment of a timeline. An iPhone's export is a bare list of them. */
  static isEntry(entry: JsonObject): boolean {
    return 'startTime' in entry && TIMELINE_KINDS.some((kind) => typeof entry[kind] === 'object');
  }

  /** `undefined` if the entry is not Google's. */
  recordsOf(entry: JsonObject, list: string): JsonObject[] | undefined {
    if (list === 'locations') return 'latitudeE7' in entry ? [fromUnits(entry)] : undefined;
    if (list === 'timelineObjects') return ofActivity(membersOf(entry.activitySegment));
    if (list === 'rawSignals') {
      // The paths come first, and were made from these.
      const { LatLng, timestamp, accuracyMeters } = membersOf(entry.position);
      return LatLng && !this.hasPaths
        ? [{ ...fromText(LatLng), time: timestamp, accuracy: accuracyMeters }]
        : [];
    }
    if (list !== 'semanticSegments' && !GoogleRecords.isEntry(entry)) return undefined;
    const points = listOf(entry.timelinePath);
    this.hasPaths ||= points.length > 0;
    return points.map(({ point, time, durationMinutesOffsetFromStartTime: minutes = 0 }) => ({
      ...fromText(point),
      time: time ?? parseDateTime(String(entry.startTime)) + 60 * toNumber(minutes),
    }));
  }
}

function ofActivity({ startLocation, endLocation, duration, simplifiedRawPath }: JsonObject): JsonObject[] {
  const { startTimestamp, startTimestampMs, endTimestamp, endTimestampMs } = membersOf(duration);
  const points: JsonObject[] = [
    { ...membersOf(startLocation), timestamp: startTimestamp ?? startTimestampMs },
    ...listOf(membersOf(simplifiedRawPath).points),
    { ...membersOf(endLocation), timestamp: endTimestamp ?? endTimestampMs },
  ];
  return points.filter((point) => (point.latitudeE7 ?? point.latE7) !== undefined).map(fromUnits);
}

function fromUnits(point: JsonObject): JsonObject {
  // Some exports wrote negative coordinates as unsigned 32-bit numbers.
  const degrees = (units: unknown): number =>
    (toNumber(units) >= 2 ** 31 ? toNumber(units) - 2 ** 32 : toNumber(units)) / UNITS_PER_DEGREE;
  return {
    lon: degrees(point.longitudeE7 ?? point.lngE7),
    lat: degrees(point.latitudeE7 ?? point.latE7),
    time: point.timestamp ?? point.timestampMs,
    accuracy: point.accuracy ?? point.accuracyMeters,
    heading: point.heading,
    speed: point.velocity,
  };
}

/** Reads `geo:41.1,-8.6` and `41.1°, -8.6°`. */
function fromText(point: unknown): JsonObject {
  const [lat = '', lon = ''] = (typeof point === 'string' && point.match(/-?[\d.]+/g)) || [];
  return { lon, lat };
}

function listOf(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.map(membersOf) : [];
}
