import websocket from '@fastify/websocket';
import { LiveConnection } from '../live/connection.js';
import { LiveReply, MOST_MESSAGE_BYTES } from '../live/messages.js';
import { overloaded, Refusal } from '../refusal.js';
import { ErrorReply } from '../schemas.js';
import type { App, Service } from '../service.js';
import type { Performer } from '../work/threads.js';

/**
 * Lets routes take WebSockets. It must come before the guards: only then does it close the connections that they refuse.
 */
export async function acceptWebSockets(app: App): Promise<void> {
  await app.register(websocket, {
    options: { maxPayload: MOST_MESSAGE_BYTES },
    // On a faulty frame, ws has already begun to close with the fitting code.
    errorHandler: () => undefined,
    // The live route closes its own sessions, after their last message.
    preClose: async () => undefined,
  });
}

/** `/v1/live`. Its sessions have a thread of their own, so that no large request delays them, and no timeout ends them. */
export function addLiveRoute(app: App, { settings, telemetry, startThreads }: Service): void {
  const connections = new Set<LiveConnection>();
  let thread: Performer | undefined;
  let session = 0;
  telemetry.watch('roadweave_live_sessions', 'Live sessions that are open.', () => connections.size);

  app.route({
    method: 'GET',
    url: '/v1/live',
    schema: {
      operationId: 'live',
      summary: 'Match a vehicle while it drives',
      description: 'A WebSocket. Send a fix, an array of fixes, or {"end":true}, each as JSON.',
      response: { 101: LiveReply, default: ErrorReply },
    },
    preHandler(request, _, done) {
      if (request.ws && connections.size >= settings.maxSessions) {
        throw overloaded(`there are ${settings.maxSessions} live sessions already (--max-sessions)`);
      }
      done();
    },
    handler(_, reply) {
      reply.header('upgrade', 'websocket');
      throw new Refusal(426, 'InvalidMethod', 'this route is a WebSocket');
    },
    wsHandler(socket, request) {
      const startMs = performance.now();
      const connection = new LiveConnection(socket, {
        session: session++,
        thread: (thread ??= startThreads('live')),
        maxIdleSeconds: settings.maxIdleSeconds,
        onFixes: (count) => telemetry.workedOn(request, count),
        onFailure: (error) => telemetry.failed(request, error),
      });
      connections.add(connection);
      void connection.closed.then(() => {
        connections.delete(connection);
        telemetry.sessionEnded(request, performance.now() - startMs);
      });
    },
  });

  app.addHook('preClose', async () => {
    for (const connection of connections) connection.end('the server is stopping');
  });
  app.addHook('onClose', async () => {
    await Promise.all(Array.from(connections, ({ closed }) => closed));
    await thread?.close();
  });
}
