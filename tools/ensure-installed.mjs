// Installs the dependencies if they are missing or older than the lock file, so that
// `npm start` and `npm test` work on a fresh clone.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

/** Builds nothing. The options undo those that an outer `npm install --global` or `npm pack --dry-run` hands down. */
export function install() {
  const options = '--include=dev --ignore-scripts --global=false --location=project --dry-run=false';
  execSync(`npm ci ${options}`, { stdio: ['ignore', 2, 2] });
}

const modifiedMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isStale = modifiedMs('node_modules/.package-lock.json') < modifiedMs('package-lock.json');

if (process.argv[1] === import.meta.filename && isStale) install();
