// Builds an app into its dist folder, which runs anywhere after `npm install` in it.
// usage: node tools/bundle-app.mjs apps/NAME
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { bundle, INSTALLED_BESIDE } from './bundle.mjs';

const app = process.argv[2];
const folder = `${app}/dist`;
const { version, description, license, dependencies } = JSON.parse(readFileSync(`${app}/package.json`));

await bundle({ main: `${app}/src/main.ts` }, folder);
const installed = Object.entries(dependencies).filter(([name]) => INSTALLED_BESIDE.includes(name));
const manifest = {
  version,
  description,
  license,
  private: true,
  type: 'module',
  dependencies: Object.fromEntries(installed),
};
writeFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
copyFileSync('LICENSE', `${folder}/LICENSE`);
