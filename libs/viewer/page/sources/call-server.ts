import { byId, confirmed } from '../dom.js';

/** Kept for this page alone: not in its address, and not in the browser's storage. */
let token: string | undefined;
let asking: Promise<void> | undefined;

/**
 * Calls the server that served the page, and asks the reader for a token if it wants one.
 *
 * @param path - Relative, so that the page also works below a proxy's prefix.
 * @throws Error with the server's own message.
 */
export async function callServer<Reply>(path: string, init: RequestInit = {}): Promise<Reply> {
  const sent = token;
  const headers = new Headers(init.headers);
  if (sent !== undefined) headers.set('authorization', `Bearer ${sent}`);
  const response = await fetch(path, { ...init, headers }).catch((error: unknown) => {
    throw init.signal?.aborted ? error : new Error('The server did not answer. Is it still running?');
  });
  if (response.ok) return response.json();
  if (response.status === 401) {
    if (sent === token) await (asking ??= askForToken().finally(() => (asking = undefined)));
    return callServer(path, init);
  }
  const { message } = await response.json().catch(() => ({}));
  throw new Error(message ?? `The server answered with status ${response.status}.`);
}

async function askForToken(): Promise<void> {
  const input = byId<HTMLInputElement>('token');
  byId('token-hint').textContent =
    token === undefined ? 'It is the one that the server was started with.' : 'That token was not accepted.';
  const given = await confirmed(byId('token-dialog'));
  if (given) token = input.value.trim();
  input.value = '';
  if (!given) throw new Error('This server shows nothing without its token. Reload the page to enter it.');
}
