import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from '@jest/globals';
import { CHANGED, NOT_RUN, RUNS_ON } from './testing/exceptions.js';
import { EXAMPLES, PAGES } from './testing/pages.js';
import { furnish } from './testing/run-examples.js';
import { scratchFolder, typeErrors } from './testing/shell.js';

const scratch = scratchFolder();

/** As GitHub makes them. */
function anchorsOf(path: string) {
  const { tokens = [] } = PAGES.find((page) => page.path === path) ?? {};
  return tokens
    .filter((_, at) => tokens[at - 1]?.type === 'heading_open')
    .map(({ children }) => children.map(({ content }) => content).join(''))
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}

it.each(PAGES)('has no broken link in $path', ({ path, tokens }) => {
  const links = tokens
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet('href') ?? token.attrGet('src'))
    .filter((link) => link && !/^\w+:/.test(link));

  const broken = links.filter((link) => {
    const [file, anchor] = decodeURI(link).split('#');
    const target = file ? join(dirname(path), file) : path;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });

  expect(broken).toEqual([]);
});

it('has programs that pass a strict type check', () => {
  furnish(scratch);
  const files = EXAMPLES.flatMap(({ path, examples }) =>
    examples
      .filter(({ kind }) => kind === 'program')
      .map(({ text }, at) => {
        const file = `${path.replaceAll('/', '-')}-${at + 1}.ts`;
        writeFileSync(join(scratch, file), text);
        return file;
      }),
  );

  expect(typeErrors(files, scratch)).toEqual([]);
});

it('makes no exception for an example that is gone', () => {
  const texts = EXAMPLES.flatMap(({ examples }) => examples.map(({ text }) => text));
  const patterns = [...NOT_RUN, ...CHANGED, ...RUNS_ON].map(([pattern]) => pattern);

  expect(patterns.filter((pattern) => !texts.some((text) => text.match(pattern)))).toEqual([]);
});
