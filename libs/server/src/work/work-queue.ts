import { overloaded, Refusal } from '../refusal.js';
import { maxBytesOf, type Settings } from '../settings.js';
import type { Performer } from './threads.js';
import type { Answer, Task } from './worker.js';

/** The bodies that are held at once may add up to this many of the largest, for each thread. */
const LARGEST_BODIES_PER_THREAD = 4;
/** A task that began with little time left would cost a thread its life, and achieve nothing. */
const WAITING_SHARE = 0.5;

/** Decides which requests are taken on, and hands their tasks to the threads in order and within their time. */
export class WorkQueue {
  running = 0;
  private admitted = 0;
  private admittedBytes = 0;
  private readonly turns = new Set<() => void>();

  constructor(
    private readonly threads: Performer,
    private readonly settings: Settings,
  ) {}

  get waiting(): number {
    return this.turns.size;
  }

  /**
   * Takes a request on, before its body is read.
   *
   * @returns What to call when its reply has gone.
   * @throws Refusal if there is no room.
   */
  admit(bodyBytes: number): () => void {
    const { threads, maxQueue } = this.settings;
    const mostBytes = LARGEST_BODIES_PER_THREAD * threads * maxBytesOf(this.settings);
    if (this.admitted >= threads + maxQueue || this.admittedBytes + bodyBytes > mostBytes) {
      throw overloaded('the queue is full; try again shortly');
    }
    this.admitted++;
    this.admittedBytes += bodyBytes;
    return () => {
      this.admitted--;
      this.admittedBytes -= bodyBytes;
    };
  }

  /** @param isWanted - Asked when the task's turn comes; its client may have left by then. */
  async run(task: Task, isWanted: () => boolean): Promise<Answer> {
    const { maxSeconds, threads } = this.settings;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), 1000 * maxSeconds);
    try {
      if (this.running < threads) this.running++;
      else await this.turn();
      try {
        if (!isWanted()) throw overloaded('the client left');
        return await this.threads.run(task, deadline.signal);
      } finally {
        this.passOn();
      }
    } catch (error) {
      if (!deadline.signal.aborted) throw error;
      throw new Refusal(
        503,
        'TimedOut',
        `the request took over ${maxSeconds} s (--max-seconds); send less at once`,
      );
    } finally {
      clearTimeout(timer);
    }
  }

  private turn(): Promise<void> {
    return new Promise((resolve, reject) => {
      const take = (): void => {
        this.turns.delete(take);
        clearTimeout(timer);
        resolve();
      };
      const timer = setTimeout(
        () => {
          this.turns.delete(take);
          reject(overloaded('no thread came free in time; try again shortly'));
        },
        1000 * WAITING_SHARE * this.settings.maxSeconds,
      );
      this.turns.add(take);
    });
  }

  private passOn(): void {
    const [next] = this.turns;
    if (next) next();
    else this.running--;
  }
}
