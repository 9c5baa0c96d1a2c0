import { setTimeout } from 'node:timers/promises';
import { threadId } from 'node:worker_threads';

/** Stands in for the real worker, and does what its task's URL or message says. */
export default async ({ url, text = url ?? '' }) => {
  if (text.includes('exit')) process.exit(1);
  if (text.includes('throw')) throw new RangeError(`no road at ${text}`);
  while (text.includes('hang'));
  if (text.includes('slow')) await setTimeout(300);
  return { status: 200, json: text && JSON.stringify({ threadId }), fixes: 0 };
};
