import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '@roadweave/core';

/** Refuses outputs that would replace an input, or each other. */
export function protectFiles(
  inputs: readonly (string | undefined)[],
  outputs: readonly (string | undefined)[],
): void {
  const inputIds = new Set(inputs.map(identify));
  const outputIds = new Set<string>();
  for (const file of outputs) {
    const id = identify(file);
    if (id === undefined) continue;
    if (inputIds.has(id)) throw new InputError('this is an input, so it cannot be an output too', { file });
    if (outputIds.has(id)) throw new InputError('two outputs cannot go to the same file', { file });
    outputIds.add(id);
  }
}

/** The same text for every name of one file; `undefined` for devices such as `/dev/null`, which can be shared. */
function identify(path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return resolve(path);
  }
}
