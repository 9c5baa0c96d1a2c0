// npm runs this after installing in a checkout, and before it packs or links the package for use elsewhere.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { install } from './ensure-installed.mjs';

const { npm_command: command, npm_package_resolved: source, _PACOTE_NO_PREPARE_: gitUrl } = process.env;
const { npm_config_global: isGlobal, npm_config_install_links: copiesLinks } = process.env;

// Otherwise npm would report success, and leave a link to a clone that it has deleted.
if (gitUrl && isGlobal && !copiesLinks) {
  console.error('To install roadweave globally from a git URL, add --install-links.');
  process.exit(1);
}

/** The quickest build that will do, if any is needed. */
function chooseBuild() {
  // `npx roadweave` links the checkout each time.
  if (command === 'exec' && existsSync('dist/main.js')) return undefined;
  if (source || command === 'pack' || command === 'publish') return 'node tools/bundle-package.mjs';
  // npm installs in its clone of a git URL, and then comes here again to pack it.
  return gitUrl ? undefined : 'npm run build';
}

const build = chooseBuild();
if (build && !existsSync('node_modules/esbuild')) install();
// Standard output is npm's, which may be asked for JSON.
if (build) execSync(build, { stdio: ['ignore', 2, 2] });
