import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { VERSION } from './protocol.js';

/** A worker that is connected. */
export interface Attendee {
  version: string;
  threads: number;
}

/** Channels belong to no database. */
const prefixOf = (database: number): string => `roadweave:worker:${database}:`;

/** A worker shows that it is there by subscribing to a channel of its own. Unlike a key, that ends with its connection. */
export async function attend(subscriber: Redis, database: number, threads: number): Promise<void> {
  await subscriber.subscribe(`${prefixOf(database)}${VERSION}:${threads}:${randomUUID()}`);
}

export async function callRoll(redis: Redis, database: number): Promise<Attendee[]> {
  const channels = (await redis.pubsub('CHANNELS', `${prefixOf(database)}*`)) as string[];
  return channels.map((channel) => {
    const [version, threads] = channel.slice(prefixOf(database).length).split(':');
    return { version, threads: Number(threads) };
  });
}

export function usableThreads(workers: readonly Attendee[]): number {
  return workers.reduce((sum, { version, threads }) => sum + (version === VERSION ? threads : 0), 0);
}

/** Why none of these workers can help. */
export function explainAbsence(workers: readonly Attendee[]): string {
  if (workers.length === 0) return 'no worker is connected; start "roadweave worker" with the same --redis';
  const versions = [...new Set(workers.map(({ version }) => version))].join(' and ');
  return `the workers run roadweave ${versions}, but this is ${VERSION}; install the same on all machines`;
}
