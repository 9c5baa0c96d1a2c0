import type { FastifyReply, FastifyRequest, onRequestHookHandler } from 'fastify';
import { bodyTooBig, Refusal } from '../refusal.js';
import type { Service } from '../service.js';
import { maxBytesOf } from '../settings.js';
import type { Body } from '../work/body.js';
import type { Task } from '../work/worker.js';

/** The hook of a route that needs a thread. It refuses before the body is read, so that overload costs no memory. */
export function admission({ queue, settings }: Service): onRequestHookHandler {
  return ({ headers }, reply, done) => {
    const mostBytes = maxBytesOf(settings);
    const bytes = headers['transfer-encoding'] ? mostBytes : Number(headers['content-length'] ?? 0);
    if (bytes > mostBytes) throw bodyTooBig(settings.maxMegabytes);
    reply.raw.once('close', queue.admit(bytes));
    done();
  };
}

export function bodyOf({ body, headers }: FastifyRequest): Body {
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding !== 'gzip' && encoding !== 'identity') {
    throw new Refusal(415, 'InvalidContentType', 'the only Content-Encoding that is read is gzip');
  }
  return {
    bytes: (body as Buffer | undefined) ?? new Uint8Array(),
    contentType: headers['content-type'] ?? '',
    isGzipped: encoding === 'gzip',
  };
}

/** Has a thread do a task, and returns the body of the reply. */
export async function answer(
  { queue, telemetry }: Service,
  reply: FastifyReply,
  task: Task,
): Promise<string | Buffer> {
  const { status, json, fixes } = await queue.run(task, () => !reply.raw.destroyed);
  telemetry.workedOn(reply.request, fixes);
  reply.code(status).type('application/json; charset=UTF-8');
  return typeof json === 'string' ? json : Buffer.from(json.buffer, json.byteOffset, json.length);
}
