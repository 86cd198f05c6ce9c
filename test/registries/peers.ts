import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { createRegistries } from '../../src/registries/registries.js';
import { startFakeRegistry } from '../support/fake-registry.js';

export const NAMES = { npm: '@pulumi/demo', pypi: 'pulumi-demo' };
export const ARCHIVE = Buffer.from('the bytes of an archive');

/** A stand-in that holds version 1.0.0 of one package, and a client for it. */
export async function oneRelease(kind) {
  const fake = await startFakeRegistry();
  onTestFinished(() => fake.stop());
  const name = NAMES[kind];
  fake.publish(kind, name, '1.0.0', ARCHIVE, { publishedAt: 1000 });
  const registry = createRegistries({ npm: { url: fake.npmUrl }, pypi: { url: fake.pypiUrl } })[kind];
  return { fake, name, registry };
}

/** A server that answers with whatever `reply` gives: a string as HTML, an object as JSON, or by itself. */
export async function serve(reply, server = createServer()) {
  const requests = [];
  server.on('request', (request, response) => {
    requests.push(request);
    const body = reply(request, response);
    if (body === undefined || body === response) return;
    response.setHeader('content-type', typeof body === 'string' ? 'text/html' : 'application/json');
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, requests };
}

export const registryAt = (kind, url) => createRegistries({ [kind]: { url } })[kind];
export const failureOf = (promise) =>
  promise.then(
    () => null,
    (error) => error,
  );
