import { expect, it } from '@jest/globals';
import { formatContestSegments, isContestFile, readContestSegments } from './contest-segments.js';
import { useScratchFolder } from './testing/scratch-folder.js';

const { save } = useScratchFolder();

it('splits lines at blank rows, whatever the line ends and spacing', async () => {
  const file = save('set.txt', '\uFEFF\r\n0 0.5\r\n1\t-2e-1 \r\n\r\n \r\n3  4');

  expect(await readContestSegments(file)).toEqual([Float64Array.of(0, 0.5, 1, -0.2), Float64Array.of(3, 4)]);
});

it('writes a blank row between lines, and no rounding noise', () => {
  expect(formatContestSegments([Float64Array.of(0.1 + 0.2, 1e-17, 1, 1), Float64Array.of(2, 3)])).toBe(
    '0.3 0\n1 1\n\n2 3\n',
  );
});

it('reads back a file that is longer than one piece of text', async () => {
  const line = Float64Array.from({ length: 40_000 }, (_, at) => at / 8);

  expect(await readContestSegments(save('long.txt', formatContestSegments([line])))).toEqual([line]);
});

it.each([
  ['0 0\n\n1 x\n', 'set.txt, line 3: expected "x y", but got "1 x"'],
  ['0 0\n1 1 1\n', 'line 2: expected "x y"'],
  ['\n\n', 'the file has no points'],
])('refuses %j', async (content, message) => {
  await expect(readContestSegments(save('set.txt', content))).rejects.toThrow(message);
});

it('tells its layout from a table of fixes that also ends in .txt', async () => {
  expect(await isContestFile(save('a.txt', '\n0.1 0.2\n'))).toBe(true);
  expect(await isContestFile(save('b.txt', 'lon\tlat\n8\t47\n'))).toBe(false);
  expect(await isContestFile(save('c.txt', '8, 47\n'))).toBe(false);
  expect(await isContestFile(save('d.csv', '0.1 0.2\n'))).toBe(false);
});
