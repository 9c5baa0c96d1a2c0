// Lints, type-checks, builds and tests every project or, with NX_BASE set, those affected since that commit.
// Then checks that the API reference builds without warnings.
import { spawnSync } from 'node:child_process';
import { installMissingPrograms, reportMissingPrograms } from './test-programs.mjs';

const selection = process.env.NX_BASE ? 'affected' : 'run-many';
const commands = [
  'prettier --check --log-level warn .',
  'eslint --max-warnings 0 tools eslint.config.mjs jest.config.mjs',
  `nx ${selection} --targets=lint,typecheck,build,test --outputStyle=static`,
  'typedoc --emit none --logLevel Warn',
];

installMissingPrograms();
if (process.env.CI) reportMissingPrograms();
for (const command of commands) {
  const { status } = spawnSync(command, { shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
// Last, so that it is not lost among the results.
reportMissingPrograms();
