import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll } from '@jest/globals';

export const ROOT = resolve('.');

/** As in a user's terminal: without what npm and Nx hand down to a script, and without the checkout's commands. */
export const USER_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(npm_(?!config_)|npm_config_local_prefix|NX_|ROADWEAVE_|FORCE_COLOR|NODE_ENV|NODE_PATH)/.test(
          name,
        ),
    ),
  ),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_loglevel: 'error',
};

/** An empty folder outside the checkout, which is removed after the tests. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'roadweave-user-')));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Returns a command's standard output. If it fails, the error has all that it printed. */
export function shell(command: string, cwd: string, env = {}) {
  mkdirSync(cwd, { recursive: true });
  const { status, stdout, stderr } = spawnSync('bash', ['--norc', '-euo', 'pipefail', '-c', command], {
    cwd,
    env: { ...USER_ENV, ...env },
    encoding: 'utf8',
    timeout: 300_000,
  });
  if (status !== 0) throw new Error(`${command}\nended with ${status}:\n${stdout}\n${stderr}`);
  return stdout;
}

export function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

/** Returns the errors of a strict type check, which covers the packages' own declarations too. */
export function typeErrors(files: string[], cwd: string) {
  // Only Node's: a package must bring any other types that it needs.
  link(join(ROOT, 'node_modules/@types/node'), join(cwd, 'types/node'));
  const options = '--noEmit --strict --module nodenext --target es2023 --typeRoots types --types node';
  const printed = shell(`"${ROOT}/node_modules/.bin/tsc" ${options} ${files.join(' ')} || [ $? -le 2 ]`, cwd);
  return printed.match(/^\S.*/gm) ?? [];
}
