import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { createInterface } from 'node:readline';

/** A request that is ready to send, so that making it costs the measurement nothing. */
export interface Call {
  path: string;
  body?: Buffer;
  fixes: number;
}

export interface Outcome {
  status: number;
  ms: number;
  fixes: number;
}

/** Runs `use` with the port of a server in another process. Its log is written, and thrown away. */
export async function withServer<Result>(
  network: string,
  threads: number,
  use: (port: number) => Promise<Result>,
  method = 'hmm',
): Promise<Result> {
  const args = [
    process.argv[1],
    'serve',
    network,
    '--host',
    '127.0.0.1',
    '--port',
    '0',
    '--threads',
    String(threads),
    '--method',
    method,
  ];
  const server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(server, 'exit');
  try {
    const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), exited]);
    if (typeof line !== 'string') throw new Error(`The server did not start; it exited with ${line}.`);
    return await use(Number(line.split(':').at(-1)));
  } finally {
    server.kill();
    await exited;
  }
}

export function send(port: number, agent: Agent, { path, body, fixes }: Call): Promise<Outcome> {
  const startMs = performance.now();
  const options = body && {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'content-length': body.length },
  };
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, path, agent, ...options }, (reply) =>
      reply
        .resume()
        .once('end', () =>
          resolve({ status: reply.statusCode ?? 0, ms: performance.now() - startMs, fixes }),
        ),
    )
      .once('error', reject)
      .end(body);
  });
}

/** Keeps a number of connections busy with calls, until there are no more. */
export async function sendAll(
  port: number,
  connections: number,
  calls: IterableIterator<Call>,
  afterEach?: (outcome: Outcome) => unknown,
): Promise<Outcome[]> {
  const agent = new Agent({ keepAlive: true, maxFreeSockets: connections });
  const outcomes: Outcome[] = [];
  const keepBusy = async (): Promise<void> => {
    for (const call of calls) {
      const outcome = await send(port, agent, call);
      outcomes.push(outcome);
      await afterEach?.(outcome);
    }
  };
  await Promise.all(Array.from({ length: connections }, keepBusy)).finally(() => agent.destroy());
  return outcomes;
}
