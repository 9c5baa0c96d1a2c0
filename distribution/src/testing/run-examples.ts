import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { transformSync } from 'esbuild';
import { CHANGED, NOT_RUN, RUNS_ON } from './exceptions.js';
import { writeInputs } from './inputs.js';
import { type Example, EXAMPLES } from './pages.js';
import { link, ROOT, scratchFolder, USER_ENV } from './shell.js';
import { Terminal } from './terminal.js';

const REDIS_URL = /redis:\/\/[^\s'"]+|(?<=--redis )URL/g;

/** The pages that have something to run. */
export const PAGES_TO_RUN = EXAMPLES.map(({ path, examples }) => ({
  path,
  examples: examples.filter(({ text }) => !NOT_RUN.some(([pattern]) => pattern.test(text))),
}))
  .filter(({ examples }) => examples.length > 0)
  .map((page) => ({ ...page, needsRedis: page.examples.some(({ text }) => text.match(REDIS_URL)) }));

/** Makes a folder seem like a project that has the package installed, and like the checkout. */
export function furnish(folder: string) {
  const { bench } = JSON.parse(readFileSync('package.json', 'utf8')).scripts;
  const links = {
    apps: 'apps',
    'node_modules/roadweave': '.',
    'node_modules/@roadweave': 'node_modules/@roadweave',
    'node_modules/.bin/roadweave': 'dist/main.js',
    'node_modules/.bin/roadweave-bench': 'node_modules/.bin/roadweave-bench',
  };
  for (const [path, target] of Object.entries(links)) link(join(ROOT, target), join(folder, path));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ type: 'module', scripts: { bench } }));
}

/** Adds a test for each example. Those of a page run in order, in a folder of their own with fresh inputs. */
export function runExamples(pages: typeof PAGES_TO_RUN, redisUrl?: () => string) {
  const scratch = scratchFolder();
  const inputs = join(scratch, 'inputs');
  beforeAll(() => writeInputs(inputs));

  describe.each(pages)('$path', ({ path, examples }) => {
    const folder = join(scratch, path);
    const terminal = new Terminal(folder, {
      PATH: `${folder}/node_modules/.bin:${USER_ENV.PATH}`,
      SRV: folder,
      ROADWEAVE_PORT: '0',
      CURL_HOME: folder,
      npm_config_prefix: join(folder, 'global'),
      npm_config_yes: 'false',
    });
    let serverAddress: string;

    beforeAll(() => {
      cpSync(inputs, folder, { recursive: true });
      furnish(folder);
      writeFileSync(join(folder, '.curlrc'), 'fail-with-body\nnoproxy = *\n');
    });
    afterAll(() => terminal.close());

    /** Points an example at the servers of this test, and refuses one that names any other. */
    function aimed(text: string) {
      const [other] =
        text.replace(/(\w+:\/\/)?localhost:5000|redis:\/\/\S+/g, '').match(/\w+:\/\/\S+|localhost\S*/) ?? [];
      if (other) throw new Error(`The example would call ${other}.`);
      if (text.includes('localhost:5000') && !serverAddress) {
        throw new Error('No example above starts a server.');
      }
      return text.replaceAll('localhost:5000', serverAddress).replace(REDIS_URL, () => redisUrl());
    }

    function commandOf({ kind, text }: Example) {
      if (kind === 'command') {
        return CHANGED.reduce((command, change) => command.replace(...change), aimed(text));
      }
      writeFileSync(join(folder, 'example.js'), transformSync(aimed(text), { loader: 'ts' }).code);
      return `node --experimental-websocket "${folder}/example.js"`;
    }

    it.each(examples.map((example) => [example.text.split('\n')[0], example]))(
      '%s',
      async (_, example: Example) => {
        const [, ready] = RUNS_ON.find(([pattern]) => pattern.test(example.text)) ?? [];
        const command = commandOf(example);

        // Both throw if the command fails.
        const printed = ready ? await terminal.start(command, ready) : terminal.run(command);

        serverAddress = printed.match(/Listening on http:\/\/(\S+)/)?.[1] ?? serverAddress;
        if (example.output !== undefined) expect(printed).toBe(example.output);
      },
    );
  });
}
