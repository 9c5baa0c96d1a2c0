/** The kinds of traveller that a network can be prepared for. */
export const PROFILE_NAMES = ['car', 'bus', 'bike', 'foot'] as const;

export type ProfileName = (typeof PROFILE_NAMES)[number];

/** How one kind of traveller reads OpenStreetMap's tags. */
export interface Profile {
  /** Its transport modes in OSM's access hierarchy, the most specific first. */
  modes: readonly string[];
  /** The `highway` values that it may use unless tagged otherwise, with its usual speed on each in km/h. */
  open: ReadonlyMap<string, number>;
  /** The `highway` values that it is not meant for, but is seen on. */
  tolerated: ReadonlySet<string>;
  /** Its speed where neither class nor limit tells. */
  fallbackSpeedKmh: number;
  /** Whether it keeps to speed limits and prefers fast roads. */
  motorised: boolean;
  /** Whether one-ways and turn restrictions bind it. */
  vehicle: boolean;
  /** The key whose `opposite` values let it go against a one-way. */
  contraflowKey?: string;
}

const STREET_SPEEDS_KMH = {
  trunk: 90,
  trunk_link: 55,
  primary: 70,
  primary_link: 50,
  secondary: 60,
  secondary_link: 45,
  tertiary: 50,
  tertiary_link: 40,
  unclassified: 40,
  road: 40,
  residential: 30,
  living_street: 15,
  service: 15,
  track: 15,
  ferry: 25,
};
const MOTOR_SPEEDS_KMH = { motorway: 120, motorway_link: 65, ...STREET_SPEEDS_KMH };
const STREETS = Object.keys(STREET_SPEEDS_KMH);
const WALKWAYS = ['footway', 'pedestrian', 'steps', 'bridleway', 'corridor', 'platform'];

const atOneSpeed = (classes: string[], speedKmh: number): Map<string, number> =>
  new Map(classes.map((roadClass) => [roadClass, speedKmh]));

const CAR: Profile = {
  modes: ['motorcar', 'motor_vehicle', 'vehicle'],
  open: new Map(Object.entries(MOTOR_SPEEDS_KMH)),
  // Taxis and deliveries are usually allowed there, and seldom tagged.
  tolerated: new Set(['pedestrian']),
  fallbackSpeedKmh: 50,
  motorised: true,
  vehicle: true,
};

export const PROFILES: Readonly<Record<ProfileName, Profile>> = {
  car: CAR,
  bus: {
    ...CAR,
    modes: ['bus', 'psv', 'motor_vehicle', 'vehicle'],
    open: new Map(Object.entries({ ...MOTOR_SPEEDS_KMH, busway: 60, bus_guideway: 60 })),
    contraflowKey: 'busway',
  },
  bike: {
    modes: ['bicycle', 'vehicle'],
    open: atOneSpeed([...STREETS, 'cycleway', 'path'], 20),
    tolerated: new Set(WALKWAYS),
    fallbackSpeedKmh: 20,
    motorised: false,
    vehicle: true,
    contraflowKey: 'cycleway',
  },
  foot: {
    modes: ['foot'],
    open: atOneSpeed([...STREETS, ...WALKWAYS, 'path', 'cycleway'], 5),
    tolerated: new Set(),
    fallbackSpeedKmh: 5,
    motorised: false,
    vehicle: false,
  },
};
