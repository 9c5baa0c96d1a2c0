import { z } from 'zod';
import { FixInput, RouteFeature } from '../schemas.js';

/** All vehicles share one thread, so none may bring much work at once. */
export const MOST_FIXES_PER_MESSAGE = 100;
export const MOST_MESSAGE_BYTES = 65_536;

export const LiveFixes = z.array(FixInput);
export const LiveEnd = z.strictObject({ end: z.literal(true) });

export const LiveReply = z
  .object({
    status: z
      .enum(['matched', 'offroad', 'outlier', 'late', 'invalid'])
      .describe('What became of the latest fix'),
    position: z
      .object({
        lon: z.number(),
        lat: z.number(),
        road: z.string().nullable(),
        name: z.string().nullable(),
        heading: z.number().nullable(),
        distanceMetres: z.number().nullable(),
      })
      .nullable(),
    settled: z.array(
      RouteFeature.extend({
        properties: RouteFeature.shape.properties.omit({
          trace: true,
          trip: true,
          confidence: true,
          reason: true,
        }),
      }),
    ),
    fixes: z.int(),
    settledFixes: z.int(),
  })
  .describe('The answer to each message');
