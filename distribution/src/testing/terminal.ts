import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { shell, USER_ENV } from './shell.js';

/** Runs commands one after another as a user would, with servers left running until it is closed. */
export class Terminal {
  private readonly stops: (() => Promise<unknown>)[] = [];

  constructor(
    private readonly cwd: string,
    private readonly env = {},
  ) {}

  /** Returns the standard output. */
  run(command: string) {
    return shell(command, this.cwd, this.env);
  }

  /** Starts a command that does not end, and returns what it has printed once that matches `ready`. */
  start(command: string, ready: RegExp) {
    const env = { ...USER_ENV, ...this.env };
    // In a group of its own, so that the shell's children can be stopped with it.
    const child = spawn('bash', ['--norc', '-c', command], { cwd: this.cwd, env, detached: true });
    const closed = once(child, 'close');
    this.stops.push(() => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
      return closed;
    });
    return new Promise<string>((resolve, reject) => {
      let printed = '';
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (text) => ready.test((printed += text)) && resolve(printed));
      }
      closed.then(([status]) => reject(new Error(`${command}\nended with ${status}:\n${printed}`)));
    });
  }

  async close() {
    for (const stop of this.stops.splice(0).reverse()) await stop();
  }
}
