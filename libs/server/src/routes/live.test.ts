import { on, once } from 'node:events';
import { expect, it } from '@jest/globals';
import WebSocket from 'ws';
import { LiveReply } from '../live/messages.js';
import { fixesOf, metresOf, served } from '../testing/town.js';

const FIXES = fixesOf('100,3 200,3 300,3 403,100 403,200 403,300');

async function connect(url, protocols = [], options = {}) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/v1/live`, protocols, options);
  const messages = on(socket, 'message');
  const closed = new Promise((resolve) => socket.once('close', resolve));
  await once(socket, 'open');
  const next = async () => JSON.parse((await messages.next()).value[0]);
  const send = (message) => socket.send(typeof message === 'string' ? message : JSON.stringify(message));
  return { socket, closed, next, send, ask: (message) => (send(message), next()) };
}
const lengthOf = (updates) =>
  updates.flatMap(({ settled }) => settled).reduce((sum, { properties }) => sum + properties.lengthMetres, 0);

it('answers each fix with the position, in order, and the end with the rest of the route', async () => {
  const { send, next, closed } = await connect(await (await served()).listen());

  for (const message of [...FIXES, { end: true }]) send(message);
  const updates = [];
  while (updates.length <= FIXES.length) updates.push(await next());

  for (const update of updates) expect(LiveReply.parse(update)).toEqual(update);
  expect(metresOf(updates.slice(0, -1).map(({ position }) => [position.lon, position.lat]))).toBe(
    '100,0 200,0 300,0 400,100 400,200 400,300',
  );
  expect(updates[3].position).toMatchObject({ name: 'North', heading: 0, distanceMetres: 3 });
  expect(lengthOf(updates.slice(0, -1))).toBeGreaterThan(0);
  expect([lengthOf(updates), updates.at(-1).settledFixes, await closed]).toEqual([600, 6, 1000]);
});

it('refuses a faulty message whole, and goes on', async () => {
  const { ask } = await connect(await (await served()).listen());

  expect(await ask('{')).toMatchObject({ code: 'InvalidQuery' });
  expect(await ask([FIXES[0], { lon: 10 }])).toMatchObject({ message: expect.stringContaining('[1].lat') });
  expect(await ask(Array(101).fill(FIXES[0]))).toMatchObject({ code: 'TooBig' });
  expect(await ask(FIXES)).toMatchObject({ status: 'matched', fixes: 6 });
});

it('closes on a message that is too large', async () => {
  const { send, closed } = await connect(await (await served()).listen());

  send(' '.repeat(70_000));

  expect(await closed).toBe(1009);
});

it('refuses a session beyond the limit with 503, until one has closed', async () => {
  const { app, listen } = await served({ maxSessions: 1 });
  const url = await listen();
  const first = await connect(url);

  await expect(connect(url)).rejects.toThrow('503');
  first.socket.terminate();
  while ((await app.inject('/metrics')).body.includes('roadweave_live_sessions 1')) {
    await new Promise(setImmediate);
  }
  expect(await (await connect(url)).ask(FIXES[0])).toMatchObject({ fixes: 1 });
});

it('settles and closes a session that stays silent', async () => {
  const { ask, next, closed } = await connect(await (await served({ maxIdleSeconds: 0.5 })).listen());

  expect([lengthOf([await ask(FIXES), await next()]), await closed]).toEqual([600, 1001]);
});

it('settles every session when the server stops', async () => {
  const { app, listen } = await served();
  const { ask, next, closed } = await connect(await listen());
  const first = await ask(FIXES);

  await app.close();

  expect([lengthOf([first, await next()]), await closed]).toEqual([600, 1001]);
});

it('wants the token, as a header or a subprotocol, and no page of another origin', async () => {
  const url = await (await served({ token: 'sesame' })).listen();
  const headers = { authorization: 'Bearer sesame' };

  await expect(connect(url)).rejects.toThrow('401');
  await expect(connect(url, ['bearer', 'wrong'])).rejects.toThrow('401');
  await expect(connect(url, [], { headers, origin: 'https://elsewhere.example' })).rejects.toThrow('403');
  expect((await connect(url, ['bearer', 'sesame'])).socket.protocol).toBe('bearer');
  expect(await (await connect(url, [], { headers })).ask(FIXES[0])).toMatchObject({ fixes: 1 });
});

it('tells a plain request that it is a WebSocket', async () => {
  expect((await (await served()).app.inject('/v1/live')).statusCode).toBe(426);
});
