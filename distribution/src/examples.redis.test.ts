import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { afterAll, beforeAll } from '@jest/globals';
import { PAGES_TO_RUN, runExamples } from './testing/run-examples.js';
import { scratchFolder } from './testing/shell.js';
import { Terminal } from './testing/terminal.js';

const terminal = new Terminal(scratchFolder());
let port: number;

beforeAll(async () => {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  ({ port } = probe.address() as AddressInfo);
  await once(probe.close(), 'close');
  await terminal.start(`"$REDIS_SERVER_PATH" --bind 127.0.0.1 --port ${port} --save ''`, /Ready to accept/);
});
afterAll(() => terminal.close());

runExamples(
  PAGES_TO_RUN.filter(({ needsRedis }) => needsRedis),
  () => `redis://127.0.0.1:${port}`,
);
