import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Resolves with the first truthy result of `probe`, which may throw meanwhile. */
export async function waitFor(what, probe, timeoutMs = 60_000, intervalMs = 50) {
  let lastError;
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(intervalMs)) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      lastError = error;
    }
  }
  throw new Error(`Gave up waiting for ${what}`, { cause: lastError });
}
