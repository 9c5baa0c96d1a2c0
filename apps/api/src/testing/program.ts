import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll } from '@jest/globals';

export const PROGRAM = resolve('apps/api/bin/roadweave-api.js');

const folder = mkdtempSync(join(tmpdir(), 'roadweave-api-'));
const children: ChildProcess[] = [];
afterAll(() => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(folder, { recursive: true });
});

/** One road along the equator, from 10 to 10.1 degrees east. */
export const NETWORK = join(folder, 'road.osm');
writeFileSync(
  NETWORK,
  `<osm><node id="11" lon="10" lat="0"/><node id="12" lon="10.002" lat="0"/><node id="13" lon="10.1" lat="0"/>
  <way id="7"><nd ref="11"/><nd ref="12"/><nd ref="13"/><tag k="highway" v="primary"/><tag k="name" v="Main"/></way></osm>`,
);

/** Starts the built program on a free port of the loopback address, with a temporary folder of its own. */
export async function started(args: string[] = [], env: Record<string, string> = {}) {
  const temporary = join(folder, `temporary-${children.length}`);
  mkdirSync(temporary);
  const child = spawn(process.execPath, [PROGRAM, NETWORK, '--port', '0', '--threads', '1', ...args], {
    env: { ...process.env, TMPDIR: temporary, ...env },
  });
  children.push(child);
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const exited = once(child, 'close');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
  if (typeof line !== 'string') throw new Error(log);
  return { child, exited, temporary, url: line.replace('Listening on ', ''), log: () => log };
}
