import type { Tags } from '@roadweave/core';
import { type Profile, PROFILES } from './profiles.js';
import { parseSpeedLimitKmh } from './speed-limit.js';

/** What a road's tags mean for one profile. Pairs are for the drawing direction, then against it. */
export interface RoadRules {
  /** The `highway` tag, `ferry`, or empty. */
  roadClass: string;
  allowed: [boolean, boolean];
  /** 0 where neither a class nor a limit tells. */
  speedsKmh: [number, number];
  /** How much through traffic avoids the road: 0 on a main road, 1 on a private drive. */
  reluctance: number;
  /** Whether the road is one that the profile is not meant for, but is seen on. */
  offLimits: boolean;
}

type Access = 'open' | 'limited' | 'off-limits' | 'closed';

const OPEN_VALUES = new Set(['yes', 'designated', 'permissive', 'official', 'public', 'unknown']);
const CLOSED_VALUES = new Set(['no', 'agricultural', 'forestry', 'emergency', 'military', 'psv', 'bus']);
const NOT_ROADS = new Set(['proposed', 'planned', 'construction', 'abandoned', 'disused', 'razed', 'no']);
const NOT_LINES = new Set(['rest_area', 'services', 'bus_stop', 'elevator']);
const KNOWN_CLASSES = new Set([
  ...Object.values(PROFILES).flatMap(({ open }) => [...open.keys()]),
  ...NOT_ROADS,
  ...NOT_LINES,
  'raceway',
  'escape',
  'via_ferrata',
]);
const FORWARD_ONLY = new Set(['yes', 'true', '1']);
const BACKWARD_ONLY = new Set(['-1', 'reverse']);

/** From this usual speed up, a road counts as a main road. */
const MAIN_ROAD_KMH = 70;
const UNFIT_ROAD_KMH = 15;

/** Applies a profile to a road's tags; `undefined` if the road is closed to it. */
export function readRoadRules(tags: Tags, profile: Profile): RoadRules | undefined {
  const roadClass = tags.highway ?? (tags.route === 'ferry' ? 'ferry' : '');
  // A class that we have never heard of says no more than none.
  const knownClass = KNOWN_CLASSES.has(roadClass) ? roadClass : '';
  const access = readAccess(tags, knownClass, profile);
  if (access === 'closed') return undefined;

  const classKmh = knownClass ? (profile.open.get(knownClass) ?? UNFIT_ROAD_KMH) : undefined;
  const speedKmh = (direction: string): number =>
    profile.motorised
      ? (parseSpeedLimitKmh(tags[`maxspeed:${direction}`] ?? tags.maxspeed) ?? classKmh ?? 0)
      : profile.fallbackSpeedKmh;
  const speedsKmh: [number, number] = [speedKmh('forward'), speedKmh('backward')];
  const usualKmh = Math.min(classKmh ?? Infinity, Math.max(...speedsKmh) || Infinity);
  const slowness = profile.motorised ? Math.max(0, 1 - usualKmh / MAIN_ROAD_KMH) : 0;

  return {
    roadClass,
    allowed: readDirections(tags, profile),
    speedsKmh,
    reluctance: access === 'open' ? slowness : 1,
    offLimits: access === 'off-limits',
  };
}

function readAccess(tags: Tags, roadClass: string, profile: Profile): Access {
  if (NOT_ROADS.has(roadClass) || NOT_LINES.has(roadClass)) return 'closed';
  if (profile.motorised && tags.area === 'yes') return 'closed';

  const ownMode = profile.modes.find((mode) => tags[mode] !== undefined);
  if (ownMode) return accessOf(tags, ownMode, profile);

  // A general `access=yes` lifts no bar that the class sets: it does not open a footway to cars.
  if (!profile.motorised && tags.motorroad === 'yes') return 'closed';
  const suited = !roadClass || profile.open.has(roadClass);
  if (!suited && !profile.tolerated.has(roadClass)) return 'closed';
  const general = tags.access === undefined ? 'open' : accessOf(tags, 'access', profile);
  return general === 'closed' || suited ? general : 'off-limits';
}

/** Traces record what happened, so private, destination and part-time roads stay usable, as `limited`. */
function accessOf(tags: Tags, key: string, profile: Profile): Access {
  const values = (tags[key] ?? '').split(';').map((value) => value.trim());
  if (values.some((value) => OPEN_VALUES.has(value) || profile.modes.includes(value))) return 'open';
  const closed = values.every((value) => CLOSED_VALUES.has(value));
  return closed && tags[`${key}:conditional`] === undefined ? 'closed' : 'limited';
}

function readDirections(tags: Tags, profile: Profile): [boolean, boolean] {
  const ownRule = firstValue(tags, profile, (mode) => `oneway:${mode}`);
  const oneWay = (ownRule ?? generalOneWay(tags, profile)).toLowerCase();
  const allows = (direction: string, barringValues: Set<string>): boolean => {
    const access = firstValue(tags, profile, (mode) => `${mode}:${direction}`);
    return access === undefined ? !barringValues.has(oneWay) : access !== 'no';
  };
  return [allows('forward', BACKWARD_ONLY), allows('backward', FORWARD_ONLY)];
}

function generalOneWay(tags: Tags, { vehicle, contraflowKey }: Profile): string {
  const contraflow =
    contraflowKey &&
    ['', ':left', ':right'].some((side) => tags[contraflowKey + side]?.startsWith('opposite'));
  if (!vehicle || contraflow) return 'no';
  const implied =
    tags.highway === 'motorway' || tags.junction === 'roundabout' || tags.junction === 'circular';
  return tags.oneway ?? (implied ? 'yes' : 'no');
}

/** The value of the most specific of a profile's modes that is tagged. */
export function firstValue(
  tags: Tags,
  profile: Profile,
  keyOf: (mode: string) => string,
): string | undefined {
  for (const mode of profile.modes) {
    const value = tags[keyOf(mode)];
    if (value !== undefined) return value;
  }
  return undefined;
}
