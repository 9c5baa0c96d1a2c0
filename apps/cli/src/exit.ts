import { constants } from 'node:os';
import { describeProblem, InputError } from '@roadweave/core';
import { CommanderError } from 'commander';

const EXIT = { done: 0, ourFault: 1, badInput: 2, bySignal: 128 };

/** Runs a command, and turns its outcome into a message and an exit code. */
export async function runToExit(run: () => Promise<unknown>): Promise<void> {
  // Unlike dying of the signal, exiting lets half-written files be removed.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(EXIT.bySignal + constants.signals[signal]));
  }
  try {
    await run();
  } catch (error) {
    process.exitCode = report(error);
  }
}

/** Commander's complaint as one line, in the form of our other errors. */
export function usageError(text: string): string {
  const problem = text.replace(/^error: /, '').trim();
  return `roadweave: ${withoutPasswords(describeProblem(problem, {}))}\n`;
}

/** A URL that was given in the wrong place is quoted back, as an unknown option or a missing file. */
function withoutPasswords(text: string): string {
  return text.replace(/(\brediss?:\/+)(?![/[]|\s).*@/g, '$1***@');
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  // The reader has had enough, as `head` does.
  if ((error as NodeJS.ErrnoException).code === 'EPIPE') return EXIT.bySignal + constants.signals.SIGPIPE;
  if (error instanceof InputError) {
    console.error(`roadweave: ${withoutPasswords(error.message)}`);
    return EXIT.badInput;
  }
  console.error('roadweave failed, through no fault of your input:', error);
  return EXIT.ourFault;
}
