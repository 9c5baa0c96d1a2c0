import { Queue, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { KEY_SECONDS, VERSION } from './protocol.js';

/** Each version has a queue of its own, so a worker never sees a chunk that it might match differently. */
const QUEUE = { prefix: 'roadweave', name: `tickets-${VERSION}` };
const QUEUE_KEYS = ['wait', 'active', 'meta', 'events', 'id', 'marker', 'stalled'].map(keyOf);

/** A worker renews its locks while its threads match, so a lock that runs out means that the worker is gone. */
const LOCKS = { lockDuration: 6000, lockRenewTime: 2000, stalledInterval: 1000 };

// BullMQ gives its keys no end. This removes them if no ticket is out, and otherwise sets them to expire.
const TIDY = `
local isIdle = redis.call('EXISTS', KEYS[1], KEYS[2]) == 0
for _, key in ipairs(KEYS) do
  if isIdle then redis.call('DEL', key) else redis.call('EXPIRE', key, ARGV[1]) end
end`;

function keyOf(suffix: string): string {
  return `${QUEUE.prefix}:${QUEUE.name}:${suffix}`;
}

async function tidy(redis: Redis, tickets: readonly string[] = []): Promise<void> {
  const keys = [...QUEUE_KEYS, ...tickets.map(keyOf)];
  await redis.eval(TIDY, keys.length, ...keys, KEY_SECONDS);
}

/** A batch's BullMQ jobs. Each only names a chunk: a job's data would have to be JSON, which is larger and slower. */
export class Tickets {
  private readonly queue: Queue;

  constructor(
    private readonly redis: Redis,
    private readonly batch: string,
  ) {
    this.queue = new Queue(QUEUE.name, {
      connection: redis,
      prefix: QUEUE.prefix,
      skipMetasUpdate: true,
      skipVersionCheck: true,
    }).on('error', () => undefined);
  }

  /** A chunk whose ticket is still out gets no second one. */
  async issue(chunks: readonly string[]): Promise<void> {
    if (chunks.length === 0) return;
    const ids = chunks.map((chunk) => this.idOf(chunk));
    await this.queue.addBulk(ids.map((jobId) => ({ name: 'chunk', data: {}, opts: { jobId } })));
    await tidy(this.redis, ids);
  }

  async withdraw(chunks: readonly string[]): Promise<void> {
    await Promise.all(chunks.map((chunk) => this.queue.remove(this.idOf(chunk))));
    await tidy(this.redis);
  }

  private idOf(chunk: string): string {
    return `${this.batch}-${chunk}`;
  }
}

/** Hands the tickets of all batches to `serve`. One that ends without a result is issued again by its submitter. */
export function serveTickets(
  redis: Redis,
  concurrency: number,
  serve: (batch: string, chunk: string) => Promise<void>,
): { close(): Promise<void> } {
  const worker = new Worker(QUEUE.name, ({ id = '' }) => serve(...(id.split('-') as [string, string])), {
    connection: redis,
    prefix: QUEUE.prefix,
    concurrency,
    ...LOCKS,
    // Attempts are counted beside the chunk, where a ticket that is issued again does not reset them.
    maxStalledCount: 1e9,
    runRetryDelay: 1000,
    removeOnComplete: { count: 0 },
    removeOnFail: { count: 0 },
  });
  // The connection reports its own troubles, and a lock that was lost costs only a repeat.
  const ignore = (): undefined => undefined;
  worker.on('error', ignore).on('completed', () => tidy(redis).catch(ignore));
  return {
    async close() {
      // Without Redis, the results in hand could never be delivered.
      const isConnected = redis.status === 'ready';
      await worker.close(!isConnected);
      if (isConnected) await tidy(redis);
    },
  };
}
