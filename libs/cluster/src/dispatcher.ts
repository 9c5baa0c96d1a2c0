import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '@roadweave/core';
import type { Redis } from 'ioredis';
import type { Journal } from './journal.js';
import type { RedisAddress } from './redis-address.js';
import { callRoll, explainAbsence, usableThreads } from './roll-call.js';
import { Shelf } from './shelf.js';
import { Tickets } from './tickets.js';

/** How often what is in Redis is compared with what should be. */
const AUDIT_MS = 500;
/** Results are asked for soon after the last came, then less and less often. */
const POLL_MS = { least: 2, most: 50 };
/** A shorter hitch is not worth a warning. */
const WARN_AFTER_MS = 2000;

/** A chunk on its way. Its result is empty if the workers gave it up. */
export interface Parcel {
  id: string;
  traces: Buffer;
  result?: Buffer;
}

const idsOf = (parcels: readonly Parcel[]): string[] => parcels.map(({ id }) => id);

/** What a {@link Dispatcher} works with. */
export interface Link {
  address: RedisAddress;
  redis: Redis;
  journal: Journal;
  waitSeconds: number;
  onWarning?(message: string): void;
}

/**
 * Gets chunks to the workers and their results back. It trusts Redis with nothing: whatever goes missing there,
 * by a restart, an eviction or a worker's death, is sent again.
 */
export class Dispatcher {
  /** Of all the workers that can help. */
  threads = 0;
  private readonly shelf: Shelf;
  private readonly tickets: Tickets;
  private readonly unanswered = new Map<string, Parcel>();
  private readonly unsent = new Set<Parcel>();
  private room = Infinity;
  private nextAuditMs = 0;
  private pollMs = POLL_MS.least;
  private absence?: string;
  private trouble?: { sinceMs: number; told?: string };

  constructor(
    private readonly link: Link,
    private readonly batch: { id: string; settings: Buffer; graphBytes: SharedArrayBuffer },
  ) {
    this.shelf = new Shelf(link.redis, batch.id);
    this.tickets = new Tickets(link.redis, batch.id);
  }

  add(parcel: Parcel): void {
    this.unanswered.set(parcel.id, parcel);
    this.unsent.add(parcel);
  }

  /**
   * Does one round of collecting and sending.
   *
   * @throws InputError once there has been no Redis or no worker for too long.
   */
  async exchange(): Promise<void> {
    const countBefore = this.unanswered.size;
    if (countBefore === 0) return this.bear(undefined);
    let problem: string | undefined;
    try {
      await this.collect();
      await (performance.now() >= this.nextAuditMs ? this.audit() : this.sendNew());
      problem = this.absence;
    } catch (error) {
      if (error instanceof InputError) throw error;
      problem = this.link.address.explain(error);
      this.nextAuditMs = 0;
      if (/\bOOM\b/.test(String(error))) await this.makeRoom().catch(() => undefined);
    }
    const hasNews = this.unanswered.size < countBefore;
    this.bear(hasNews ? undefined : problem);
    this.pollMs = hasNews ? POLL_MS.least : Math.min(2 * this.pollMs, POLL_MS.most);
  }

  /** Before the next round, if the last did not bring what is needed. */
  pause(): Promise<void> {
    return sleep(this.pollMs);
  }

  /** Removes the batch from Redis. If that cannot be done now, it expires. */
  async close(): Promise<void> {
    await Promise.allSettled([this.shelf.remove(), this.tickets.withdraw([...this.unanswered.keys()])]);
  }

  private async collect(): Promise<void> {
    const parcels = [...this.unanswered.values()];
    const { results, isNetworkWanted } = await this.shelf.look(idsOf(parcels));
    parcels.forEach((parcel, at) => {
      const result = results[at];
      if (!result) return;
      if (result.length > 0) this.link.journal.write(parcel.id, result);
      parcel.result = result;
      this.unanswered.delete(parcel.id);
      this.unsent.delete(parcel);
    });
    await this.shelf.removeChunks(idsOf(parcels.filter(({ result }) => result)));
    if (!isNetworkWanted) return;
    await this.shelf.putNetwork(this.batch.graphBytes);
    this.nextAuditMs = 0;
  }

  /** The earliest chunks, as many as Redis has room for. */
  private due(): Parcel[] {
    return [...this.unanswered.values()].slice(0, this.room);
  }

  private async sendNew(): Promise<void> {
    const parcels = this.due().filter((parcel) => this.unsent.has(parcel));
    await this.send(parcels, parcels);
  }

  private async audit(): Promise<void> {
    const workers = await callRoll(this.link.redis, this.link.address.database);
    this.threads = usableThreads(workers);
    this.absence = this.threads > 0 ? undefined : explainAbsence(workers);
    const due = this.due();
    const missing = await this.shelf.findMissing(due, this.batch.settings);
    await this.send(missing, due);
    this.nextAuditMs = performance.now() + AUDIT_MS;
  }

  private async send(missing: readonly Parcel[], due: readonly Parcel[]): Promise<void> {
    await Promise.all(missing.map(({ id, traces }) => this.shelf.putChunk(id, traces)));
    await this.tickets.issue(idsOf(due));
    for (const parcel of due) this.unsent.delete(parcel);
  }

  /** A Redis that is full of chunks can take no ticket, and would stay full. */
  private async makeRoom(): Promise<void> {
    this.room = Math.ceil(this.due().length / 2) || 1;
    const surplus = [...this.unanswered.values()].slice(this.room);
    for (const parcel of surplus) this.unsent.add(parcel);
    await this.shelf.removeChunks(idsOf(surplus));
  }

  /** Warns of a problem that lasts, and gives up on one that lasts too long. */
  private bear(problem: string | undefined): void {
    if (problem === undefined) return (this.trouble = undefined);
    const { waitSeconds, onWarning } = this.link;
    const trouble = (this.trouble ??= { sinceMs: performance.now() });
    const lastedMs = performance.now() - trouble.sinceMs;
    if (lastedMs > 1000 * waitSeconds) {
      throw new InputError(`${problem} (gave up after ${waitSeconds} s; the same command goes on from here)`);
    }
    if (lastedMs < WARN_AFTER_MS || trouble.told === problem) return;
    trouble.told = problem;
    onWarning?.(`${problem} (waiting up to ${waitSeconds} s)`);
  }
}
