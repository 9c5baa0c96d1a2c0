import { join } from 'node:path';
import { beforeAll, expect, it } from '@jest/globals';
import {
  cardAt,
  COLOURS,
  downloadOf,
  findColour,
  layoutFaults,
  listedNames,
  PHONE,
  useBrowser,
  waitForNo,
  waitForWords,
  wordsIn,
} from './testing/browser.js';
import { commandLine } from './testing/command-line.js';
import { useServers } from './testing/servers.js';
import {
  CSV_HEADER,
  driveOf,
  ENDLESS,
  FLEET,
  FORK,
  HOSTILE_ROAD,
  HOSTILE_TRACE,
  positionOf,
  VILLAGE,
} from './testing/village.js';

const { folder, roadweave, write } = commandLine({ 'village.geojson': VILLAGE, 'fleet.csv': FLEET });
const open = useBrowser();
const serve = useServers(folder);
const serveFork = useServers(commandLine({ 'village.geojson': FORK.network }).folder);
let url: string;

const fileOf = (name: string, text: string) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });

async function upload(page, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('#open')]);
  await chooser.setFiles(files);
}

beforeAll(async () => {
  url = await serve('--max-megabytes', '0.1', '--max-seconds', '600');
});

it("draws the server's roads, matches an upload, shows a trace and downloads the result", async () => {
  const page = await open(url);
  expect(await cardAt(page, COLOURS.street)).toMatch(/Road (main|north|south) Class residential/);

  await upload(page, join(folder, 'fleet.csv'));

  const names = await listedNames(page);
  expect([names[0], names.length]).toEqual(['abroad', 4]);
  await page.click('#colouring >> text=Count');
  expect(await cardAt(page, COLOURS.countOf2)).toMatch(/Forward 2 traversals, 3\d km\/h/);
  await page.click('#colouring >> text=Routes');
  await page.click('#list >> text=tunnel');
  expect(await wordsIn(page, '#facts')).toContain('Inferred stretches No fixes');

  const texts = ({ features }) => features.map((feature) => JSON.stringify(feature)).sort();
  const { json } = await downloadOf(page, '#download');
  expect(Object.keys(json)).toEqual(['type', 'features']);
  expect(texts(json)).toEqual(texts(JSON.parse(roadweave('match', 'village.geojson', 'fleet.csv').stdout)));
});

it("marks a doubtful step from the server's confidence in its fix", async () => {
  const page = await open(await serveFork());

  await upload(page, fileOf('fork.csv', FORK.trace));

  expect(await cardAt(page, COLOURS.doubt)).toMatch(FORK.doubt);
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

it('takes the old results away when a file is refused, and keeps a way back to them', async () => {
  const page = await open(url);
  await upload(page, join(folder, 'fleet.csv'));
  await findColour(page, COLOURS.listedRoute);

  await upload(page, fileOf('large.csv', FLEET.repeat(100)));
  await waitForWords(page, '#refusal', 'This server takes 0.1 MB at most');
  await upload(page, {
    ...fileOf('van.png', ''),
    buffer: await page.screenshot({ clip: { x: 0, y: 0, width: 9, height: 9 } }),
  });
  await waitForWords(page, '#refusal', 'van.png: expected GPS traces, but this is a picture');

  await waitForNo(page, COLOURS.listedRoute);
  const shown = await Promise.all(
    ['#list', '#download', '#reading', '#legend'].map((id) => page.isVisible(id)),
  );
  expect([shown, await page.title()]).toEqual([[false, false, false, false], 'roadweave']);
  await page.click('text=Back to the results of fleet.csv');
  expect(await listedNames(page)).toHaveLength(4);
});

it('asks in place for what a file leaves open, and matches again', async () => {
  const page = await open(url, PHONE);
  const rows = [1000, 1100, 1200].map(
    (east, at) => `caf\xe9,03/04/2024 10:00:${at}0,${positionOf([east, 3])}\n`,
  );
  await upload(page, {
    ...fileOf('a.csv', ''),
    buffer: Buffer.from(`trace,time,first,second\n${rows.join('')}`, 'latin1'),
  });
  const askedFor = async (parameter: string) => {
    await page.waitForSelector(`[data-parameter=${parameter}]:focus-within`);
    expect(await layoutFaults(page)).toEqual([]);
    return wordsIn(page, '#refusal');
  };

  expect(await askedFor('columns')).toMatch(/but found "trace,time,first,second"\.$/);
  expect(await page.$$eval('#column-names option', (all) => all.map(({ value }) => value))).toContain(
    'second',
  );
  await page.getByLabel('Longitude', { exact: true }).fill('first');
  await page.getByLabel('Latitude', { exact: true }).fill('second');
  await page.click('#match-again');
  expect(await askedFor('dateOrder')).toMatch(/in the date "03\/04\/2024 10:00:00"\.$/);
  await page.selectOption('[name=dateOrder]', 'dmy');
  await page.click('#match-again');
  await askedFor('encoding');
  await page.fill('[name=encoding]', 'windows-1252');
  await page.click('#match-again');
  expect(await wordsIn(page, '#facts:visible')).toMatch(/^café .* Start 2024-04-03 10:00:00 UTC/);

  await page.click('#back');
  await page.click('#reread');
  await page.fill('[name=timezone]', 'Asia/Nowhere');
  await page.click('#match-again');
  await waitForWords(page, '#refusal', 'Asia/Nowhere');
  await page.fill('[name=timezone]', 'Asia/Tokyo');
  await page.click('#match-again');
  await waitForWords(page, '#facts:visible', '2024-04-03 01:00:00 UTC');
});

it('asks for a coordinate system, offers to swap the axes, and forgets both for the next file', async () => {
  const page = await open(url);
  // Web Mercator, in which the village starts 1,113,195 m east.
  await upload(page, fileOf('metres.csv', 'x,y\n1114200,3\n1114300,3\n1114400,3\n'));
  await page.fill('[name=crs]', '3857');
  await page.keyboard.press('Enter');
  await waitForWords(page, '#facts:visible', 'By way ofMain Street');

  await upload(page, fileOf('swapped.csv', 'trace,time,lat,lon\n' + driveOf('swapped', [900, 3], [1100, 3])));
  await page.click('text=Swap them and match again');
  await waitForWords(page, '#facts:visible', /^swapped.*By way ofMain Street/);

  await upload(page, fileOf('plain.csv', CSV_HEADER + driveOf('plain', [900, 3], [1100, 3])));
  await waitForWords(page, '#facts:visible', /^plain.*By way ofMain Street/);
});

it('opens a new file at the top of its list, with no search and no trace of the old one', async () => {
  const page = await open(url);
  const vans =
    CSV_HEADER + Array.from({ length: 40 }, (_, at) => driveOf(`van ${at}`, [900, 3], [1100, 3])).join('');
  await upload(page, fileOf('monday.csv', vans));
  await page.fill('#search', 'van');
  await page.click('#list >> text=van 39');
  await page.keyboard.press('Escape');
  await page.click('#list >> text=van 38');

  await upload(page, fileOf('tuesday.csv', vans));

  await waitForWords(page, '#title:visible', 'tuesday.csv');
  const scrollTop = await page.$eval('#overview', (list) => list.scrollTop);
  expect([scrollTop, await page.inputValue('#search'), page.url()]).toEqual([0, '', url]);
});

it('matches the trace files in a dropped folder', async () => {
  for (const id of ['a', 'b']) write(`logs/${id}/day.csv`, CSV_HEADER + driveOf(id, [900, 3], [1100, 3]));
  write('logs/van.jpg', 'x'.repeat(200_000));
  write('photos/van.jpg', 'x');
  const page = await open(url);
  await page.waitForSelector('#welcome');
  const browser = await page.context().newCDPSession(page);
  const drop = async (name: string) => {
    const data = { items: [], files: [join(folder, name)], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await browser.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
    }
  };

  await drop('logs');
  expect([await listedNames(page), await wordsIn(page, '#title')]).toEqual([['a', 'b'], 'logs']);
  await drop('photos');
  await waitForWords(page, '#refusal', 'The folder holds no trace files.');
});

it('says that a trace lies outside the map, and leads back to the map', async () => {
  const page = await open(url);
  await findColour(page, COLOURS.street);

  await upload(page, fileOf('abroad.csv', CSV_HEADER + driveOf('abroad', [90_000, 0], [90_200, 0])));

  await waitForWords(page, '#facts', 'it lies 88.0 km outside the map');
  await waitForNo(page, COLOURS.street);
  await page.click('text=Go back to the map');
  await findColour(page, COLOURS.street);
});

it('tells how far a match has got, and cancels it', async () => {
  const page = await open(url);

  await upload(page, fileOf('endless.csv', CSV_HEADER + ENDLESS));
  await waitForWords(page, '#progress-text', /^Sent 0.0 MB. Matching: [1-9]\d* s of the 600 s/);
  await page.click('#cancel');

  await page.waitForSelector('#welcome');
  // The server has one thread, which must be free again.
  await upload(page, join(folder, 'fleet.csv'));
  expect(await listedNames(page)).toHaveLength(4);
});

it("shows an upload's stops and flags", async () => {
  const page = await open(url);
  const stay = [1, 2, 3].map((minutes) => `van,${1_700_000_100 + 60 * minutes},${positionOf([1000, 3])}\n`);

  await upload(
    page,
    fileOf('a.csv', CSV_HEADER + driveOf('van', [1000, 3], [1500, 3], [1000, 3]) + stay.join('')),
  );

  expect(await wordsIn(page, '#facts:visible')).toMatch(
    /Turns round Main Street · 22:14:10 Stops Main Street 3 min/,
  );
  await findColour(page, COLOURS.stop);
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

it('asks for the token until it is right, also after a Cancel, and keeps it out of the address', async () => {
  const guardedUrl = await serve('--token', 'sesame');
  const page = await open(guardedUrl);
  const enter = async (token: string) => {
    await page.fill('#token', token);
    await page.keyboard.press('Enter');
  };

  await page.click('#token-dialog >> text=Cancel');
  await page.click('text=Enter the token');
  await enter('barley');
  await page.getByText('That token was not accepted').waitFor();
  await enter('sesame');

  await findColour(page, COLOURS.street);
  await upload(page, join(folder, 'fleet.csv'));
  expect(await listedNames(page)).toHaveLength(4);
  expect(page.url()).toBe(guardedUrl);
});
