import type { ChainableCommander, Redis } from 'ioredis';
import { KEY_SECONDS, piecesOf } from './protocol.js';

// A worker's scripts see to it that it never brings back a key that was removed. Chunks and results do not pass
// through them, since that costs Redis eight times as much as a plain command.
const COUNT_ATTEMPT = `
if redis.call('HEXISTS', KEYS[1], 'chunk:' .. ARGV[1]) == 0 then return 0 end
return redis.call('HINCRBY', KEYS[1], 'attempts:' .. ARGV[1], 1)`;

const ASK_FOR_NETWORK = `
if redis.call('HEXISTS', KEYS[1], 'chunk:' .. ARGV[1]) == 0 then return end
redis.call('HINCRBY', KEYS[1], 'attempts:' .. ARGV[1], -1)
redis.call('HSET', KEYS[1], 'network-wanted', 1)`;

const AFTER_ANSWER = `
local wasDue = redis.call('HDEL', KEYS[1], 'chunk:' .. ARGV[1], 'attempts:' .. ARGV[1]) > 0
if not wasDue and redis.call('HEXISTS', KEYS[1], 'settings') == 0 then
  redis.call('HDEL', KEYS[1], 'result:' .. ARGV[1])
end`;

// Redis lets a script that has begun to write go on, even when it is full.
const REPLACE_CHUNK = `
if redis.call('HDEL', KEYS[1], 'chunk:' .. ARGV[1], 'attempts:' .. ARGV[1]) == 0 then return end
redis.call('HSET', KEYS[1], 'result:' .. ARGV[1], ARGV[2])`;

/**
 * One batch's data in Redis: its settings, its network if a worker has asked for it, and the chunks in flight, each of
 * which gives way to its result. They are fields of one hash, so they expire and are removed as one.
 */
export class Shelf {
  private readonly key: string;

  constructor(
    private readonly redis: Redis,
    batch: string,
  ) {
    this.key = `roadweave:batch:${batch}`;
  }

  /** Renews the batch, and returns those of the chunks that have neither been put here nor answered. */
  async findMissing<Chunk extends { id: string }>(
    chunks: readonly Chunk[],
    settings: Buffer,
  ): Promise<Chunk[]> {
    const fields = new Set(await this.redis.hkeys(this.key));
    if (fields.has('settings')) await this.redis.expire(this.key, KEY_SECONDS);
    else await this.put('settings', settings);
    return chunks.filter(({ id }) => !fields.has(`chunk:${id}`) && !fields.has(`result:${id}`));
  }

  putChunk(chunk: string, traces: Buffer): Promise<void> {
    return this.put(`chunk:${chunk}`, traces);
  }

  async putNetwork(graphBytes: SharedArrayBuffer): Promise<void> {
    for (const [at, piece] of piecesOf(graphBytes).entries()) {
      if (!(await this.redis.hexists(this.key, `network:${at}`))) {
        await this.put(`network:${at}`, Buffer.from(piece));
      }
    }
    await this.redis.hdel(this.key, 'network-wanted');
  }

  /** The results so far of some chunks, with `null` for the others. */
  async look(chunks: readonly string[]): Promise<{ results: (Buffer | null)[]; isNetworkWanted: boolean }> {
    const fields = chunks.map((chunk) => `result:${chunk}`);
    const [wanted, ...results] = await this.redis.hmgetBuffer(this.key, 'network-wanted', ...fields);
    return { results, isNetworkWanted: wanted !== null };
  }

  /** Their results go too. */
  async removeChunks(chunks: readonly string[]): Promise<void> {
    const fields = chunks.flatMap((chunk) => [`chunk:${chunk}`, `attempts:${chunk}`, `result:${chunk}`]);
    if (fields.length > 0) await this.redis.hdel(this.key, ...fields);
  }

  async remove(): Promise<void> {
    await this.redis.unlink(this.key);
  }

  settings(): Promise<Buffer | null> {
    return this.redis.hgetBuffer(this.key, 'settings');
  }

  /** The network, unless a piece of it is missing. */
  async network(byteCount: number): Promise<SharedArrayBuffer | undefined> {
    const graphBytes = new SharedArrayBuffer(byteCount);
    // The last piece arrives last, so an upload that is under way shows at once.
    for (const [at, piece] of [...piecesOf(graphBytes).entries()].reverse()) {
      const bytes = await this.redis.hgetBuffer(this.key, `network:${at}`);
      if (!bytes) return undefined;
      piece.set(bytes);
    }
    return graphBytes;
  }

  /** A chunk that still needs matching, and which attempt at it this is, from 1. */
  async take(chunk: string): Promise<{ traces: Buffer; attempt: number } | undefined> {
    const [traces, attempt] = await Promise.all([
      this.redis.hgetBuffer(this.key, `chunk:${chunk}`),
      this.redis.eval(COUNT_ATTEMPT, 1, this.key, chunk) as Promise<number>,
    ]);
    return traces && attempt > 0 ? { traces, attempt } : undefined;
  }

  /** Gives a chunk back, without counting the attempt. */
  async askForNetwork(chunk: string): Promise<void> {
    await this.redis.eval(ASK_FOR_NETWORK, 1, this.key, chunk);
  }

  async answer(chunk: string, result: Buffer): Promise<void> {
    const { redis, key } = this;
    await commit(redis.multi().hset(key, `result:${chunk}`, result).eval(AFTER_ANSWER, 1, key, chunk)).catch(
      () => redis.eval(REPLACE_CHUNK, 1, key, chunk, result),
    );
  }

  /** Leaves a chunk to the submitter, by giving it an empty result. */
  async giveUp(chunk: string): Promise<void> {
    await this.redis.eval(REPLACE_CHUNK, 1, this.key, chunk, '');
  }

  private put(field: string, value: Buffer): Promise<void> {
    return commit(this.redis.multi().hset(this.key, field, value).expire(this.key, KEY_SECONDS));
  }
}

/** Fails with the error of the command at fault. */
async function commit(transaction: ChainableCommander): Promise<void> {
  const replies = await transaction
    .exec()
    .catch((error) => Promise.reject(error.previousErrors?.[0] ?? error));
  for (const [error] of replies ?? []) if (error) throw error;
}
