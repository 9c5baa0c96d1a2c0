// Bundles an app with its libraries, so that it starts quickly and deploys alone.
// usage: node tools/bundle-app.mjs apps/NAME
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { pagePlugin } from './bundle-page.mjs';

const app = process.argv[2];

rmSync(`${app}/dist`, { recursive: true, force: true });
await build({
  entryPoints: {
    main: `${app}/src/main.ts`,
    'match-worker': 'libs/sdk/src/match-worker.ts',
    'server-worker': 'libs/server/src/server-worker.ts',
  },
  outdir: `${app}/dist`,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  conditions: ['@roadweave/source'],
  // Piscina starts its threads from a file of its own, TensorFlow.js finds its binaries beside itself,
  // and resvg is native code.
  external: ['piscina', '@tensorflow/*', '@resvg/resvg-js'],
  // Bundled CommonJS packages require Node's built-in modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
  plugins: [pagePlugin],
  logLevel: 'warning',
});
