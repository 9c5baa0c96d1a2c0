// Installs the dependencies if they are missing or older than the lock file, so that
// `npm start` and `npm test` work on a fresh clone.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modifiedMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modifiedMs('node_modules/.package-lock.json') < modifiedMs('package-lock.json')) {
  execSync('npm ci --include=dev', { stdio: 'inherit' });
}
