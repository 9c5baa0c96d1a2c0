import { createHash } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { metresOf, placesOf, served } from './testing/town.js';
import { RoadsReply } from './viewer-routes.js';

function roadsUrl(corners: string) {
  const [west, south, east, north] = placesOf(corners).flat();
  return `/v1/roads?west=${west}&south=${south}&east=${east}&north=${north}`;
}

describe('GET /', () => {
  it('needs no token, and lets only its own script and style run', async () => {
    const { app } = await served({ token: 'secret' });

    const { statusCode, headers, body } = await app.inject('/');

    const hashOf = (tag: string) =>
      createHash('sha256')
        .update(body.slice(body.indexOf(`<${tag}>`) + tag.length + 2, body.lastIndexOf(`</${tag}>`)))
        .digest('base64');
    expect([statusCode, headers['content-type']]).toEqual([200, 'text/html; charset=UTF-8']);
    expect(headers['content-security-policy'].split('; ')).toEqual(
      expect.arrayContaining([
        "default-src 'none'",
        `script-src 'sha256-${hashOf('script')}'`,
        `style-src 'sha256-${hashOf('style')}'`,
        "connect-src blob: 'self'",
        "frame-ancestors 'none'",
      ]),
    );
  });
});

describe('GET /v1/roads', () => {
  it('gives the whole roads that touch the box, as its schema says', async () => {
    const { app } = await served();

    const reply = (await app.inject(roadsUrl('300,100 500,200'))).json();

    expect(RoadsReply.parse(reply)).toEqual(reply);
    expect(reply).toMatchObject({ complete: true, roads: [{ id: 'north', name: 'North', oneway: 0 }] });
    expect(metresOf(reply.roads[0].line)).toBe('400,0 400,400');
  });

  it('gives an empty list where there are none', async () => {
    const { app } = await served();

    expect((await app.inject(roadsUrl('0,5000 100,6000'))).json().roads).toEqual([]);
  });

  it('needs the token', async () => {
    const { app } = await served({ token: 'secret' });

    expect((await app.inject(roadsUrl('0,0 100,100'))).statusCode).toBe(401);
  });

  it.each([
    ['west=0&south=0&east=1', /north/],
    ['west=0&south=2&east=1&north=1', /south must not exceed north/],
    ['west=-200&south=0&east=1&north=1', /west/],
  ])('refuses %s', async (query, message) => {
    const { app } = await served();

    const reply = await app.inject(`/v1/roads?${query}`);

    expect(reply.statusCode).toBe(400);
    expect(reply.json().message).toMatch(message);
  });

  it('sheds a crowd with 503, and then serves again', async () => {
    const { app } = await served();
    const ask = async () => (await app.inject(roadsUrl('0,0 100,100'))).statusCode;

    const statuses = await Promise.all(Array.from({ length: 20 }, ask));

    expect(new Set(statuses)).toEqual(new Set([200, 503]));
    expect(await ask()).toBe(200);
  });
});
