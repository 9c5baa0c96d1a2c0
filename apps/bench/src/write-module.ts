import { writeWhole } from '@roadweave/formats';

/** Writes generated TypeScript to a file or, without one, to standard output. */
export function writeModule(
  path: string | undefined,
  command: string,
  lines: readonly string[],
): Promise<void> {
  return writeWhole(path, [`// Written by "${command}"; do not edit.`, ...lines, ''].join('\n'));
}
