// Builds the map page in libs/viewer/page into the module that the viewer imports as `#built-page`.
// The viewer's build writes that module to its dist folder. App bundles and tests work from sources, so they get it
// from the plugin and the transformer below, and can never see a stale page.
// usage: node tools/bundle-page.mjs FOLDER
import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync, transformSync } from 'esbuild';
import { withDependencies, writeLicences } from './licences.mjs';

const PAGE = join(import.meta.dirname, '../libs/viewer/page');

function bundle(entry, options) {
  const { outputFiles } = buildSync({
    absWorkingDir: PAGE,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    target: 'es2022',
    conditions: ['@roadweave/source'],
    logLevel: 'error',
    ...options,
  });
  return outputFiles[0].text;
}

const hashOf = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

function pageModule() {
  const worker = bundle('maplibre-gl/dist/maplibre-gl-worker.mjs');
  const script = bundle('./main.ts', { define: { MAP_WORKER_SCRIPT: JSON.stringify(worker) } });
  const style = bundle('./style.css');
  const html = readFileSync(join(PAGE, 'index.html'), 'utf8')
    .replace('<!--style-->', () => `<style>${style}</style>`)
    .replace('<!--script-->', () => `<script>${script}</script>`);
  return Object.entries({ html, scriptHash: hashOf(script), styleHash: hashOf(style) })
    .map(([name, text]) => `export const ${name} = ${JSON.stringify(text)};\n`)
    .join('');
}

/** The folders of the packages whose code is in the page. */
export const pagePackages = () => withDependencies('maplibre-gl', PAGE);

/** For esbuild. */
export const pagePlugin = {
  name: 'map-page',
  setup: (build) => build.onLoad({ filter: /page[\\/]index\.html$/ }, () => ({ contents: pageModule() })),
};

/** For jest, whose cache would not notice a change to the page's other files. */
export default {
  getCacheKey: () => randomUUID(),
  process: () => transformSync(pageModule(), { format: 'cjs' }),
};

if (process.argv[1] === import.meta.filename) {
  writeFileSync(join(process.argv[2], 'built-page.js'), pageModule());
  writeLicences(process.argv[2], pagePackages());
}
