// Builds the module that libs/model imports as `#gradients`. tfjs-core has its gradients only in files that need a
// bundler, and the full @tensorflow/tfjs, which has them for Node, is four times its size.
// usage: node tools/bundle-gradients.mjs FOLDER
import { build } from 'esbuild';
import { packagesIn, writeLicences } from './licences.mjs';

const folder = process.argv[2];
const { metafile } = await build({
  entryPoints: { gradients: '@tensorflow/tfjs-core/dist/register_all_gradients.js' },
  outdir: folder,
  bundle: true,
  format: 'esm',
  platform: 'node',
  metafile: true,
  logLevel: 'warning',
});
writeLicences(folder, packagesIn(metafile));
