import { gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import { AverageReply, MatchReply, NetworkReply, TrafficReply } from '../schemas.js';
import { csvOf, drawn, fixesOf, metresOf, served } from '../testing/town.js';

const LEFT_TURN = '100,3 200,3 300,3 403,100 403,200';
const OCTETS = { 'content-type': 'application/octet-stream' };
const json = { traces: [{ id: 'van', fixes: fixesOf(LEFT_TURN) }] };

async function post(url, payload, headers = {}, settings = {}) {
  const { app } = await served(settings);
  const reply = await app.inject({ method: 'POST', url, payload, headers });
  return { status: reply.statusCode, ...reply.json() };
}

function formOf(files, field = 'file') {
  const form = new FormData();
  for (const [name, text] of files) form.append(field, new Blob([text]), name);
  return form;
}

describe('POST /v1/match', () => {
  it('gives the route, and the tables that are asked for, as its schema says', async () => {
    const { status, ...reply } = await post('/v1/match?fixes=true&traversals=true', json);

    expect(status).toBe(200);
    expect(MatchReply.parse(reply)).toEqual(reply);
    expect(reply.features[0].properties).toMatchObject({
      trace: 'van',
      roads: ['main', 'north'],
      lengthMetres: 500,
    });
    expect(metresOf(reply.features[0].geometry.coordinates)).toBe('100,0 200,0 400,0 400,200');
    expect(reply.fixes[3]).toMatchObject({
      row: 4,
      status: 'matched',
      road: 'north',
      offsetMetres: 100,
      distanceMetres: 3,
      confidence: expect.closeTo(1, 1),
    });
    expect(reply.traversals.map(({ name, metres }) => [name, metres])).toEqual([
      ['Main', 300],
      ['North', 200],
    ]);
    expect(reply.stops).toBeUndefined();
  });

  it('reads times as files have them', async () => {
    const spelled = (spell) => ({
      traces: [
        { id: 'van', fixes: fixesOf(LEFT_TURN).map((fix) => ({ ...fix, time: spell(1000 * fix.time) })) },
      ],
    });
    const inSeconds = await post('/v1/match', json);

    expect(await post('/v1/match', spelled(Number))).toEqual(inSeconds);
    expect(
      await post(
        '/v1/match',
        spelled((ms) => new Date(ms).toISOString().slice(0, 19)),
      ),
    ).toEqual(inSeconds);
  });

  it('lists stops', async () => {
    const fixes = fixesOf(`100,0 200,0 ${'300,0 '.repeat(20)}500,0`);

    const { stops } = await post('/v1/match?stops=true', { traces: [{ fixes }] });

    expect(MatchReply.shape.stops.parse(stops)).toEqual([
      expect.objectContaining({ trace: '1', name: 'Main', seconds: 190 }),
    ]);
  });

  it('lists where a flag was earned', async () => {
    const fixes = fixesOf('100,0 200,0 300,0 400,0 500,0 400,0 300,0 200,0');

    const { flagged } = await post('/v1/match?flagged=true', { traces: [{ fixes }] });

    expect(MatchReply.shape.flagged.parse(flagged)).toEqual([
      expect.objectContaining({ flag: 'u-turn', name: 'Main', fromMetres: 400, toMetres: 400 }),
    ]);
  });

  it('reads a folder as the command does, and keeps its paths inside the upload', async () => {
    const files = [
      ['logs/monday/day.csv', csvOf('a', LEFT_TURN)],
      ['logs/../../day.csv', csvOf('b', '100,0 200,0')],
      ['logs/notes.txt', 'Van b is due for a service.'],
      ['logs/van.doc', 'Not read.'],
    ];

    const { features, warnings } = await post('/v1/match', formOf(files, 'folder'));

    expect(features.map(({ properties }) => properties.trace).sort()).toEqual(['a', 'b']);
    expect(warnings).toEqual([expect.stringMatching(/^skipped logs\/notes\.txt/)]);
    expect(
      await post(
        '/v1/match',
        formOf(
          [
            ['a', ''],
            ['a/b/c.csv', ''],
          ],
          'folder',
        ),
      ),
    ).toMatchObject({
      message: 'a/b/c.csv: two files have this name',
    });
  });

  it('names the parameter that would mend a file, and calls a picture a picture', async () => {
    const csv = 'lon,lat,time\n10.001,0,01/02/2024 10:00:00\n';
    const png = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');

    expect(await post('/v1/match?filename=a.csv', csv, OCTETS)).toMatchObject({ parameter: 'dateOrder' });
    expect(await post('/v1/match?filename=a.png', png, OCTETS)).toEqual({
      status: 400,
      code: 'InvalidValue',
      message: 'a.png: expected GPS traces, but this is a picture',
    });
  });

  it('gives the same for JSON, a file, a gzipped file, a gzipped body and a form', async () => {
    const csv = csvOf('van', LEFT_TURN);
    const isoFixes = fixesOf(LEFT_TURN).map((fix) => ({
      ...fix,
      time: new Date(1000 * fix.time).toISOString(),
    }));
    const expected = await post('/v1/match', json);

    expect(await post('/v1/match', { traces: [{ id: 'van', fixes: isoFixes }] })).toEqual(expected);
    expect(await post('/v1/match?filename=a.csv', csv, OCTETS)).toEqual(expected);
    expect(await post('/v1/match', csv, { 'content-type': 'text/csv' })).toEqual(expected);
    expect(await post('/v1/match?filename=a.csv.gz', gzipSync(csv), OCTETS)).toEqual(expected);
    expect(
      await post('/v1/match?filename=a.csv', gzipSync(csv), { ...OCTETS, 'content-encoding': 'gzip' }),
    ).toEqual(expected);
    expect(await post('/v1/match', formOf([['a.csv', csv]]))).toEqual(expected);
  });

  it("takes the command line's options for what a file leaves open", async () => {
    const csv = 'a,b,when\n10.001,0,01/02/2024 10:00:00\n10.002,0,01/02/2024 10:00:10\n';
    const query = new URLSearchParams({
      columns: 'lon=a,lat=b,time=when',
      dateOrder: 'dmy',
      timezone: 'Asia/Tokyo',
    });

    const { features } = await post(`/v1/match?${query}`, csv, OCTETS);

    expect(features[0].properties).toMatchObject({ roads: ['main'], start: '2024-02-01T01:00:00.000Z' });
  });

  it('keeps a trace that has no route, with the reason', async () => {
    const { features } = await post('/v1/match', {
      traces: [{ fixes: fixesOf('0,9000 100,9000') }, { fixes: [] }],
    });

    expect(features.map(({ properties }) => properties.reason)).toEqual([
      'no road within 200 m of the fixes',
      'no fix has a position',
    ]);
  });

  it('names an unusable file as its sender did, and treats a path in the name as text', async () => {
    const { status, message } = await post('/v1/match?filename=../../day.csv', 'a,b\n1,2\n', OCTETS);

    expect(status).toBe(400);
    expect(message).toMatch(/^\.\._\.\._day\.csv[:,]/);
  });

  it.each([
    ['/v1/match?fixs=true', json, /"fixs"/],
    ['/v1/match?swapAxes=true', json, /swapAxes is an option for files/],
    ['/v1/match?filename=a.csv&crs=local.prj', 'a,b', /^crs: expected an EPSG code/],
    ['/v1/match?stopMinutes=-1', json, /^stopMinutes must be a number from/],
    ['/v1/match?filename=a.csv&period=0', 'a,b', /^period must be a number/],
    [
      '/v1/match?filename=a.csv',
      'lon,lat\n40,120\n40,121',
      /^a.csv, line 2: .*swapped; swapAxes=true exchanges them$/,
    ],
    ['/v1/match', { traces: [{ fixes: [{ lon: 10, lat: 91 }] }] }, /^traces\[0\]\.fixes\[0\]\.lat/],
    ['/v1/match', { traces: [{ fixes: [{ lon: 10, lat: 0, time: 'noon' }] }] }, /Unix time/],
    ['/v1/match', { traces: [...json.traces, ...json.traces] }, /two traces have the id "van"/],
    ['/v1/match', '{"traces": [', /does not parse/],
    ['/v1/match', 'null', /expected object/],
  ])('refuses %s with %j', async (url, body, message) => {
    const reply = await post(url, body, { 'content-type': 'application/json' });

    expect(reply).toMatchObject({ status: 400, message: expect.stringMatching(message) });
  });

  it('refuses too many fixes and too many bytes, however they are packed', async () => {
    const padded = JSON.stringify(json) + ' '.repeat(5000);
    const headers = { 'content-type': 'application/json' };
    const tooBig = (option) => ({ status: 413, code: 'TooBig', message: expect.stringContaining(option) });

    expect(await post('/v1/match', json, {}, { maxFixes: 5 })).toMatchObject({ status: 200 });
    expect(await post('/v1/match', json, {}, { maxFixes: 4 })).toEqual(tooBig('--max-fixes'));
    expect(await post('/v1/match?filename=a.csv', csvOf('a', LEFT_TURN), OCTETS, { maxFixes: 4 })).toEqual(
      tooBig('--max-fixes'),
    );
    const small = { maxMegabytes: 0.002 };
    expect(
      await post('/v1/match', gzipSync(csvOf('a', LEFT_TURN) + '\n'.repeat(5000)), OCTETS, small),
    ).toEqual(tooBig('--max-megabytes'));
    expect(await post('/v1/match', padded, headers, small)).toEqual(tooBig('--max-megabytes'));
    expect(
      await post('/v1/match', gzipSync(padded), { ...headers, 'content-encoding': 'gzip' }, small),
    ).toEqual(tooBig('--max-megabytes'));
  });
});

describe('answers', () => {
  it('lists blocks, trips and a track, with tags and the vehicle', async () => {
    const query = 'blocks=true&tags=maxspeed&trips=true&sumBy=name&track=true&everySeconds=20';
    const { status, ...reply } = await post(`/v1/match?${query}`, {
      traces: [{ ...json.traces[0], vehicle: 7 }],
    });

    expect([status, MatchReply.parse(reply)]).toEqual([200, reply]);
    expect(reply.blocks[1]).toMatchObject({
      vehicle: '7',
      fromNode: '3',
      toNode: '6',
      whole: false,
      maxspeed: '36',
    });
    expect(reply.trips).toMatchObject([{ vehicle: '7', 'metres:name=Main': 300, 'metres:name=North': 200 }]);
    expect(metresOf(reply.track.map(({ lon, lat }) => [lon, lat]))).toBe('100,0 300,0 400,200');
  });

  it('counts traffic in the time zone that is asked for', async () => {
    const traces = [{ fixes: fixesOf('300,0 400,0 400,100 400,200 400,300 400,400') }];
    const { status, ...reply } = await post('/v1/traffic?by=hour&timezone=Asia/Tokyo&turns=true', { traces });

    expect([status, TrafficReply.parse(reply)]).toEqual([200, reply]);
    expect(reply.features).toMatchObject([
      { properties: { road: 'north', hour: 7, traversals: 1, medianSpeedKmh: 36 } },
    ]);
    expect(reply.turns).toMatchObject([{ fromNode: '1', node: '3', toNode: '6', angleDegrees: -90 }]);
  });

  it.each([
    ['/v1/match?traversals=true&tags=toll', 'tags'],
    ['/v1/match?track=true&everySeconds=0.1', 'everySeconds'],
    ['/v1/traffic?by=year', 'by'],
    ['/v1/traffic?timezone=Nowhere', 'timezone'],
  ])('refuses %s', async (url, parameter) => {
    expect(await post(url, json, {}, { maxFixes: 100 })).toMatchObject({ status: 400, parameter });
  });
});

describe('POST /v1/average', () => {
  const passAt = (north) => [0, 100, 200, 300].map((east) => `${east},${north}`).join(' ');

  it('finds the line between the passes', async () => {
    const traces = [-4, 0, 4].map((north) => ({ fixes: fixesOf(passAt(20 + north)) }));

    const { status, ...reply } = await post('/v1/average', { traces });

    expect(status).toBe(200);
    expect(AverageReply.parse(reply)).toEqual(reply);
    expect(metresOf(reply.features[0].geometry.coordinates)).toBe('0,20 300,20');
  });

  it('gives a line for each file of a form', async () => {
    const form = formOf([
      ['low.csv', csvOf('a', passAt(0))],
      ['high.csv', csvOf('a', passAt(50))],
    ]);

    const { features } = await post('/v1/average?method=medoid', form);

    expect(
      features.map(({ properties, geometry }) => [
        properties.source,
        metresOf(geometry.coordinates.slice(0, 1)),
      ]),
    ).toEqual([
      ['low.csv', '0,0'],
      ['high.csv', '0,50'],
    ]);
  });

  it("refuses another method's option", async () => {
    expect(await post('/v1/average?epsilon=0.1', json)).toMatchObject({
      status: 400,
      message: expect.stringContaining('napoco'),
    });
  });
});

it('describes its network', async () => {
  const { app } = await served({}, drawn({ Main: ['0,0 300,100'] }));

  const { bounds, roads } = NetworkReply.parse((await app.inject('/v1/network')).json());

  expect([metresOf([bounds.slice(0, 2), bounds.slice(2)]), roads]).toEqual(['0,0 300,100', 1]);
});

it('describes its routes in OpenAPI, from the schemas that check them', async () => {
  const { app } = await served();

  const { openapi, paths } = (await app.inject('/openapi.json')).json();

  const { parameters, requestBody, responses } = paths['/v1/match'].post;
  const { traces } = requestBody.content['application/json'].schema.properties;
  expect(openapi).toBe('3.1.0');
  expect(parameters.map(({ name }) => name)).toContain('splitAfterMinutes');
  expect(traces.items.properties.fixes.items.properties.lat).toMatchObject({ minimum: -90, maximum: 90 });
  expect(Object.keys(requestBody.content)).toContain('application/octet-stream');
  expect(responses[200].content['application/json'].schema.required).toContain('features');
});
