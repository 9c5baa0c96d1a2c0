import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from '@jest/globals';
import {
  cardAt,
  COLOURS,
  downloadOf,
  findColour,
  listedNames,
  layoutFaults,
  PHONE,
  useBrowser,
  waitForNo,
  wordsIn,
} from './testing/browser.js';
import { commandLine } from './testing/command-line.js';
import { useTileServer } from './testing/servers.js';
import { CSV_HEADER, driveOf, FLEET, FORK, HOSTILE_ROAD, HOSTILE_TRACE, VILLAGE } from './testing/village.js';

const { folder, read, write, roadweave } = commandLine({ 'village.geojson': VILLAGE, 'fleet.csv': FLEET });
const open = useBrowser();
const tiles = useTileServer();
const urlOf = (name: string, hash = '') => pathToFileURL(join(folder, name)).href + hash;

describe("match's report", () => {
  beforeAll(() => {
    roadweave('match', 'village.geojson', 'fleet.csv', '-o', 'routes.geojson', '--report', 'match.html');
  });

  it('lists every trace, the least confident first, over the roads', async () => {
    const page = await open(urlOf('match.html'));

    const names = await listedNames(page);

    const shares = (await page.locator('#list button > .tag').allTextContents()).slice(1).map(parseFloat);
    expect([names[0], names.toSorted()]).toEqual(['abroad', [HOSTILE_TRACE, 'abroad', 'field', 'tunnel']]);
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect(await cardAt(page, COLOURS.street)).toMatch(/Street Road (main|south) Class residential/);
  });

  it('shows a trace that is clicked: its route, its fixes and its part off the roads', async () => {
    const page = await open(urlOf('match.html'));

    await page.click('#list >> text=field');

    expect(await wordsIn(page, '#facts')).toMatch(
      /^field .* on 1 road .* off the roads .* By way of Main Street/,
    );
    await findColour(page, COLOURS.route);
    await findColour(page, COLOURS.offroad);
    expect(await cardAt(page, COLOURS.ink)).toMatch(/^Fix \d+ Status .* Time 2023-11-14 22:1\d:\d\d UTC/);
  });

  it('opens at the trace in its address, and does not doubt the only way across its gap', async () => {
    const page = await open(urlOf('match.html', '#trace=tunnel'));

    expect(await wordsIn(page, '#facts')).toMatch(/Inferred stretches No fixes 1.[01] km/);
    await findColour(page, COLOURS.route);
    await waitForNo(page, COLOURS.doubt);
  });

  it('marks the step that has two equal ways as doubtful, and tells why', async () => {
    write('fork.geojson', FORK.network);
    write('fork.csv', FORK.trace);
    roadweave('match', 'fork.geojson', 'fork.csv', '--report', 'fork.html');
    const page = await open(urlOf('fork.html', '#trace=either'));

    expect(await cardAt(page, COLOURS.doubt)).toMatch(FORK.doubt);
  });

  it("steps through the traces by key, and goes back with the browser's button", async () => {
    const page = await open(urlOf('match.html'));
    const names = await listedNames(page);

    for (const key of 'jjjk') await page.keyboard.press(key);
    expect(await wordsIn(page, '#facts h2')).toBe(names[1]);
    await page.goBack();
    expect(await wordsIn(page, '#facts h2')).toBe(names[2]);
    await page.keyboard.press('Escape');
    expect(await page.isVisible('#list')).toBe(true);
  });

  it('narrows the list and the map to a search', async () => {
    const page = await open(urlOf('match.html'));
    await page.fill('#search', 'off-road');
    expect(await listedNames(page)).toEqual(['field']);
    await findColour(page, COLOURS.listedRoute);

    await page.fill('#search', 'abroad');

    await waitForNo(page, COLOURS.listedRoute);
  });

  it('opens the trace whose route is clicked on the map', async () => {
    const page = await open(urlOf('match.html'));
    await page.fill('#search', 'script');

    await page.mouse.click(...(await findColour(page, COLOURS.listedRoute)));

    expect(await wordsIn(page, '#facts h2')).toBe(HOSTILE_TRACE);
  });

  it('colours the roads by count or speed', async () => {
    const page = await open(urlOf('match.html'));

    await page.click('#colouring >> text=Count');
    expect(await cardAt(page, COLOURS.countOf2)).toMatch(/^Main Street .* Forward 2 traversals, 3\d km\/h/);
    await page.click('#colouring >> text=Speed');

    expect(await wordsIn(page, '#legend')).toBe('Median km/h 0 10 20 30 40');
    await findColour(page, COLOURS.speedOf36);
  });

  it('downloads the features that the command wrote', async () => {
    const page = await open(urlOf('match.html'));

    const { name, json } = await downloadOf(page, '#download');

    const texts = ({ features }) => features.map((feature) => JSON.stringify(feature)).sort();
    expect([name, texts(json)]).toEqual(['routes.geojson', texts(JSON.parse(read('routes.geojson')))]);
  });

  it('keeps the names of traces and roads as text', async () => {
    const page = await open(urlOf('match.html'));
    await page.click('#colouring >> text=Count');
    expect(await cardAt(page, COLOURS.countOf1)).toContain(HOSTILE_ROAD);

    await page.getByText(HOSTILE_TRACE).click();

    expect(await wordsIn(page, '#facts')).toContain(`By way of ${HOSTILE_ROAD}`);
    expect(await wordsIn(page, '#facts h2')).toBe(HOSTILE_TRACE);
    expect([await page.locator('img').count(), await page.evaluate('window.hacked')]).toEqual([0, undefined]);
  });

  it("fits a phone's screen", async () => {
    const page = await open(urlOf('match.html'), PHONE);

    await page.getByText(HOSTILE_TRACE).tap();

    await findColour(page, COLOURS.route);
    expect(await layoutFaults(page)).toEqual([]);
    expect((await page.locator('#map').boundingBox()).width).toBe(PHONE.viewport.width);
  });

  it('asks a tile server for nothing until the reader agrees', async () => {
    const { origin: mayCall, asked } = tiles;
    const page = await open(urlOf('match.html'), { mayCall });
    await listedNames(page);
    const answer = async (button: string) => {
      await page.click('#base-map');
      await page.fill('#tiles', `${mayCall}/{z}/{x}/{y}.svg`);
      await page.click(`#base-map-dialog >> text=${button}`);
    };

    await answer('Cancel');
    await findColour(page, COLOURS.street);
    expect(asked).toEqual([]);
    await answer('Show it');

    await findColour(page, COLOURS.blackTile);
    expect(asked[0]).toMatch(/^\/\d+\/\d+\/\d+\.svg$/);
  });

  it('still lists the traces in a browser without WebGL', async () => {
    const page = await open(urlOf('match.html'), { withoutWebGl: true });

    await page.click('#list >> text=tunnel');

    expect(await wordsIn(page, '#facts')).toContain('No fixes');
    expect(await wordsIn(page, '#map')).toContain('needs WebGL');
  });
});

it('a long list grows as it is scrolled', async () => {
  const drives = Array.from({ length: 250 }, (_, at) => driveOf(`van ${at}`, [900, 3], [1100, 3]));
  write('many.csv', CSV_HEADER + drives.join(''));
  roadweave('match', 'village.geojson', 'many.csv', '--report', 'many.html');
  const page = await open(urlOf('many.html'));
  expect(await listedNames(page)).toHaveLength(100);

  for (const last of ['van 99', 'van 199']) {
    await page.getByText(last, { exact: true }).scrollIntoViewIfNeeded();
  }

  await page.getByText('van 249', { exact: true }).waitFor();
  expect(await page.isVisible('#more')).toBe(false);
});

it("the demo's reports show its drives, and each proposal's old line, new line and passes", async () => {
  roadweave('demo', '-o', 'demo');
  expect(await wordsIn(await open(urlOf('demo/report.html', '#trace=drive-6')), '#facts h2')).toBe('drive-6');
  await findColour(await open(urlOf('demo/traffic.html')), COLOURS.topCount);
  const page = await open(urlOf('demo/repair.html'));
  expect((await listedNames(page)).map((name) => name.split(' ')[0]).sort()).toEqual(['Add', 'Move']);

  await page.click('#list >> text=/^Move /');

  expect(await wordsIn(page, '#legend')).toMatch(/^Old line New line Pass/);
  await findColour(page, COLOURS.bad);
  await findColour(page, COLOURS.good);
});
