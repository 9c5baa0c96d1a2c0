import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach } from '@jest/globals';

/** Gives each test of the calling file an empty folder. */
export function useScratchFolder() {
  let folder = '';
  beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'roadweave-formats-'))));
  afterEach(() => rmSync(folder, { recursive: true }));
  const pathOf = (name = '') => join(folder, name);
  const save = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(pathOf(name)), { recursive: true });
    writeFileSync(pathOf(name), content);
    return pathOf(name);
  };
  return { pathOf, save };
}
