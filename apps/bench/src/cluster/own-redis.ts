import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { InputError } from '@roadweave/core';

/** A Redis that nothing else uses. */
export interface OwnRedis {
  url: string;
  /** The numbers that `INFO` gives, by name. */
  info(): Promise<Record<string, number>>;
}

/** Runs `use` beside a `redis-server` on a free loopback port, which saves nothing. */
export async function withRedis<Result>(
  folder: string,
  use: (redis: OwnRedis) => Promise<Result>,
): Promise<Result> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const settings = ['--bind', '127.0.0.1', '--port', String(port), '--save', ''];
  const server = spawn(process.env.REDIS_SERVER_PATH || 'redis-server', settings, { cwd: folder });
  try {
    await new Promise((resolve, reject) => {
      const fail = (): void =>
        reject(new InputError('this needs redis-server, on PATH or in REDIS_SERVER_PATH'));
      server.on('error', fail).on('exit', fail);
      server.stdout.on('data', (log: Buffer) => log.includes('Ready to accept') && resolve(undefined));
    });
    const info = async (): Promise<Record<string, number>> => {
      const socket = connect(port, '127.0.0.1');
      socket.write('INFO\r\nQUIT\r\n');
      const pairs = [...(await text(socket)).matchAll(/^(\w+):([\d.]+)\r$/gm)];
      return Object.fromEntries(pairs.map(([, name, value]) => [name, Number(value)]));
    };
    return await use({ url: `redis://127.0.0.1:${port}`, info });
  } finally {
    server.kill();
  }
}
