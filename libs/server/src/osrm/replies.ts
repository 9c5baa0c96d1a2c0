import { z } from 'zod';

const location = z.tuple([z.number(), z.number()]);
const numbers = z.array(z.number()).optional();
const costs = { distance: z.number(), duration: z.number(), weight: z.number() };
const waypoint = { location, distance: z.number(), name: z.string(), hint: z.string().optional() };

const Geometry = z.union([
  z.string(),
  z.object({ type: z.literal('LineString'), coordinates: z.array(location) }),
]);

const Step = z.object({
  ...costs,
  geometry: Geometry,
  name: z.string(),
  mode: z.string(),
  driving_side: z.enum(['left', 'right']),
  intersections: z.array(
    z.object({
      location,
      bearings: z.array(z.int()),
      entry: z.array(z.boolean()),
      in: z.int().optional(),
      out: z.int().optional(),
    }),
  ),
  maneuver: z.object({
    type: z.enum(['depart', 'turn', 'new name', 'continue', 'arrive']),
    modifier: z.string().optional(),
    location,
    bearing_before: z.int(),
    bearing_after: z.int(),
  }),
});

const Leg = z.object({
  ...costs,
  summary: z.string(),
  steps: z.array(Step),
  geometry: Geometry.optional(),
  annotation: z
    .object({
      nodes: numbers,
      distance: numbers,
      duration: numbers,
      speed: numbers,
      weight: numbers,
      datasources: numbers,
      metadata: z.object({ datasource_names: z.array(z.string()) }).optional(),
    })
    .optional(),
});

const Matching = z.object({
  confidence: z.number(),
  ...costs,
  weight_name: z.literal('duration'),
  geometry: Geometry.optional(),
  legs: z.array(Leg),
  flags: z.array(z.string()).describe('Not in OSRM: as in /v1/match'),
});

const Tracepoint = z.object({
  ...waypoint,
  matchings_index: z.int(),
  waypoint_index: z.int().nullable(),
  alternatives_count: z.int(),
});

export const OsrmMatchReply = z.object({
  code: z.literal('Ok'),
  matchings: z.array(Matching),
  tracepoints: z.array(Tracepoint.nullable()).optional(),
});

export const OsrmNearestReply = z.object({
  code: z.literal('Ok'),
  waypoints: z.array(z.object({ ...waypoint, nodes: z.tuple([z.number(), z.number()]) })).optional(),
});

export type Geometry = z.output<typeof Geometry>;
export type Step = z.output<typeof Step>;
export type Leg = z.output<typeof Leg>;
export type Matching = z.output<typeof Matching>;
export type Tracepoint = z.output<typeof Tracepoint>;
