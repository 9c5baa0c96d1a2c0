import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import {
  cardAt,
  COLOURS,
  downloadOf,
  findColour,
  listedNames,
  useBrowser,
  wordsIn,
} from './testing/browser.js';
import { COMMAND, commandLine } from './testing/command-line.js';
import { CSV_HEADER, driveOf, FLEET, HOSTILE_ROAD, HOSTILE_TRACE, VILLAGE } from './testing/village.js';

const { folder, roadweave } = commandLine({ 'village.geojson': VILLAGE, 'fleet.csv': FLEET });
const open = useBrowser();
const servers: ChildProcess[] = [];
let url: string;

async function serve(...options: string[]) {
  const words = [COMMAND, 'serve', 'village.geojson', '--port', '0', '--threads', '1', ...options];
  const server = spawn(process.execPath, words, { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] });
  servers.push(server);
  return `${/http:\S+/.exec(String(await once(server.stdout, 'data')))[0]}/`;
}

const fileOf = (name: string, text: string) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });

async function upload(page, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('#open')]);
  await chooser.setFiles(files);
}

beforeAll(async () => {
  url = await serve('--max-megabytes', '0.1');
});
afterAll(() => Promise.all(servers.map((server) => server.kill() && once(server, 'exit'))));

it("draws the server's roads, matches an upload, shows a trace and downloads the result", async () => {
  const page = await open(url);
  expect(await cardAt(page, COLOURS.street)).toMatch(/Road (main|north|south) Class residential/);

  await upload(page, join(folder, 'fleet.csv'));

  const names = await listedNames(page);
  expect([names[0], names.length]).toEqual(['abroad', 4]);
  await page.click('text=Count');
  expect(await cardAt(page, COLOURS.countOf2)).toMatch(/Forward 2 traversals, 3\d km\/h/);
  await page.click('text=Routes');
  await page.click('#list >> text=tunnel');
  expect(await cardAt(page, COLOURS.doubt)).toMatch(/^No fixes/);

  const texts = ({ features }) => features.map((feature) => JSON.stringify(feature)).sort();
  const { json } = await downloadOf(page, '#download');
  expect(Object.keys(json)).toEqual(['type', 'features']);
  expect(texts(json)).toEqual(texts(JSON.parse(roadweave('match', 'village.geojson', 'fleet.csv').stdout)));
});

it('takes a dropped file, opens its only trace, and keeps names as text', async () => {
  const page = await open(url);
  await page.waitForSelector('#welcome');
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const dragged = new DataTransfer();
      dragged.items.add(new File([text], '<img src=x> é&#.csv'));
      return dragged;
    },
    CSV_HEADER + driveOf(HOSTILE_TRACE, [400, 550], [400, 100]),
  );

  await page.dispatchEvent('#map', 'drop', { dataTransfer });

  expect(await wordsIn(page, '#facts h2')).toBe(HOSTILE_TRACE);
  expect(await wordsIn(page, '#facts')).toContain(HOSTILE_ROAD);
  expect(await page.title()).toBe('<img src=x> é&#.csv · roadweave');
  expect([await page.locator('img').count(), await page.evaluate('window.hacked')]).toEqual([0, undefined]);
});

it('matches several files together', async () => {
  const page = await open(url);

  await upload(
    page,
    ['a', 'b'].map((id) => fileOf(`${id}.csv`, CSV_HEADER + driveOf(id, [900, 3], [1100, 3]))),
  );

  expect(await listedNames(page)).toEqual(['a', 'b']);
});

it('says what is wrong with a file, and keeps the results that it had', async () => {
  const page = await open(url);
  await upload(page, join(folder, 'fleet.csv'));
  await listedNames(page);

  await upload(page, fileOf('prices.csv', 'item,price\nbread,2\n'));
  expect(await wordsIn(page, '#problems p')).toMatch(/^prices\.csv/);
  await upload(page, fileOf('large.csv', FLEET.repeat(100)));
  await page.getByText('This server takes 0.1 MB at most').waitFor();

  expect(await listedNames(page)).toHaveLength(4);
});

it('loads the roads of each place that it is moved to', async () => {
  const page = await open(url);
  await findColour(page, COLOURS.street);

  const [request] = await Promise.all([
    page.waitForRequest(/v1\/roads/),
    upload(page, fileOf('a.csv', CSV_HEADER + driveOf('a', [1700, 3], [1800, 3]))).then(() =>
      findColour(page, COLOURS.route),
    ),
  ]);

  const { roads } = await (await request.response()).json();
  expect(roads.map(({ id }) => id)).toEqual(['main']);
});

it('asks for the token until it is right, and keeps it out of the address', async () => {
  const guardedUrl = await serve('--token', 'sesame');
  const page = await open(guardedUrl);
  const enter = async (token: string) => {
    await page.fill('#token', token);
    await page.keyboard.press('Enter');
  };

  await enter('barley');
  await page.getByText('That token was not accepted').waitFor();
  await enter('sesame');

  await findColour(page, COLOURS.street);
  await upload(page, join(folder, 'fleet.csv'));
  expect(await listedNames(page)).toHaveLength(4);
  expect(page.url()).toBe(guardedUrl);
});
