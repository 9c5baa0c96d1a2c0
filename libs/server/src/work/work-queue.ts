import { EventEmitter } from 'node:events';
import { overloaded, Refusal } from '../refusal.js';
import { maxBytesOf, type Settings } from '../settings.js';
import type { Performer } from './threads.js';
import type { Answer, Task } from './worker.js';

/** The bodies that are held at once may add up to this many of the largest, for each thread. */
const LARGEST_BODIES_PER_THREAD = 4;
/** A task that began with little time left would cost a thread its life, and achieve nothing. */
const WAITING_SHARE = 0.5;

/** A request's place, from before its body is read until its reply has gone or its client has left. */
export interface Ticket {
  readonly bodyBytes: number;
}

/** Decides which requests are taken on, and hands their tasks to the threads in order and within their time. */
export class WorkQueue {
  running = 0;
  private admittedBytes = 0;
  private readonly tickets = new Set<Ticket>();
  /** In order of arrival: how to end each wait, with a refusal if there will be no thread. */
  private readonly waits = new Map<Ticket, (refusal?: Refusal) => void>();

  constructor(
    private readonly threads: Performer,
    private readonly settings: Settings,
  ) {}

  get waiting(): number {
    return this.waits.size;
  }

  get isEmpty(): boolean {
    return this.tickets.size === 0;
  }

  /** @throws Refusal if there is no room. */
  admit(bodyBytes: number): Ticket {
    const { threads, maxQueue } = this.settings;
    const mostBytes = LARGEST_BODIES_PER_THREAD * threads * maxBytesOf(this.settings);
    if (this.tickets.size >= threads + maxQueue || this.admittedBytes + bodyBytes > mostBytes) {
      throw overloaded('the queue is full; try again shortly');
    }
    const ticket = { bodyBytes };
    this.tickets.add(ticket);
    this.admittedBytes += bodyBytes;
    return ticket;
  }

  /** Frees a place, and drops its task unless that has begun. */
  release(ticket: Ticket): void {
    if (this.tickets.delete(ticket)) this.admittedBytes -= ticket.bodyBytes;
    this.waits.get(ticket)?.(overloaded('the client left'));
  }

  async run(ticket: Ticket, task: Task): Promise<Answer> {
    const { maxSeconds, threads } = this.settings;
    if (!this.tickets.has(ticket)) throw overloaded('the client left');
    const startMs = performance.now();
    if (this.running < threads) this.running++;
    else await this.turnOf(ticket);

    // Far cheaper to make than an AbortSignal.
    const deadline = new EventEmitter();
    let isOverdue = false;
    const timer = setTimeout(
      () => (isOverdue = deadline.emit('abort')),
      Math.ceil(startMs + 1000 * maxSeconds - performance.now()),
    );
    try {
      return await this.threads.run(task, deadline);
    } catch (error) {
      if (!isOverdue) throw error;
      throw new Refusal(
        503,
        'TimedOut',
        `the request took over ${maxSeconds} s (--max-seconds); send less at once`,
      );
    } finally {
      clearTimeout(timer);
      const [next] = this.waits.values();
      if (next) next();
      else this.running--;
    }
  }

  private turnOf(ticket: Ticket): Promise<void> {
    return new Promise((resolve, reject) => {
      const end = (refusal?: Refusal): void => {
        this.waits.delete(ticket);
        clearTimeout(timer);
        if (refusal) reject(refusal);
        else resolve();
      };
      const timer = setTimeout(
        () => end(overloaded('no thread came free in time; try again shortly')),
        1000 * WAITING_SHARE * this.settings.maxSeconds,
      );
      this.waits.set(ticket, end);
    });
  }
}
