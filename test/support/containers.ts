// Starts a container's command as a local process, with its addresses moved to loopback and its mounts to folders.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFailed, onTestFinished } from 'vitest';
import { MAIN } from './cli.js';
import { IMAGE } from './dockerfile.js';
import { startFakeRegistry } from './fake-registry.js';
import { freePort, waitFor } from './ports.js';
import { requireProgram } from './programs.js';
import { npmProvider } from './providers.js';
import { scratchFolder } from './scratch.js';
import { query, startPostgres } from './servers.js';

/** Ended when the test ends. `output` grows as it runs, and is shown on failure; `stop` resolves with the exit code. */
export function startProcess([program, ...args], options) {
  const child = spawn(program, args, options);
  const exited = once(child, 'close').then(([code, signal]) => code ?? signal);
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  const running = { child, output: '', stop };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      running.output += text;
    });
  }
  onTestFinished(() => stop('SIGKILL'));
  onTestFailed(() => console.error(`${args.join(' ')}:\n${running.output}`));
  return running;
}

/** Two releases of each provider that the shipped configs name, and the variables that point npm and pip at them. */
export async function startRegistryOfExamples() {
  const registry = await startFakeRegistry();
  onTestFinished(registry.stop);
  for (const name of ['@pulumi/docker', '@pulumi/random', '@pulumi/tls']) {
    registry.publish('npm', name, '1.0.0', npmProvider(name, '1.0.0'));
    registry.publish('npm', name, '1.1.0', npmProvider(name, '1.1.0', { inputs: {} }));
  }
  return { npm_config_registry: registry.npmUrl, PIP_INDEX_URL: registry.pypiUrl };
}

/** What the `postgres` image would set up from these variables. */
export async function startPostgresContainer({ POSTGRES_USER, POSTGRES_DB }) {
  const server = await startPostgres();
  onTestFinished(server.stop);
  if (new URL(server.url).username !== POSTGRES_USER) await query(server.url, `create user ${POSTGRES_USER} superuser`);
  await query(server.url, `create database ${POSTGRES_DB}`);
  return { ...server, address: new URL(server.url).host };
}

export async function startRedisContainer([program, ...args]) {
  const port = await freePort();
  const path = requireProgram(program, { debian: 'redis-server', conda: 'redis-server' });
  const server = startProcess([path, ...args, '--bind', '127.0.0.1', '--port', String(port)], { cwd: scratchFolder() });
  await waitFor('Redis', () => server.output.includes('Ready to accept connections'));
  return { address: `127.0.0.1:${port}` };
}

/**
 * Runs the checkout's build as the image would. `mounts` maps a container's folders to local ones, and no other path
 * can be written. `hosts` maps each `name:port` that its variables may hold to a loopback address.
 */
export async function startContainer({ args, env, mounts, hosts }) {
  // Not even root can create anything below a file.
  const readOnly = join(scratchFolder({ 'read-only': '' }), 'read-only');
  const address = `127.0.0.1:${await freePort()}`;
  const localise = (value) => {
    if (value === `0.0.0.0:${IMAGE.port}`) return address;
    if (value.startsWith('/')) {
      const mount = Object.keys(mounts).find((path) => `${value}/`.startsWith(`${path}/`));
      return mount ? join(mounts[mount], value.slice(mount.length)) : join(readOnly, value);
    }
    if (!value.includes('://') || new URL(value).hostname === '127.0.0.1') return value;
    const { host } = new URL(value);
    if (!hosts[host]) throw new Error(`Nothing in the deployment answers at ${host}`);
    return value.replace(host, hosts[host]);
  };
  const variables = Object.entries({ TMPDIR: '/tmp', ...IMAGE.env, ...env });
  const local = Object.fromEntries(variables.map(([name, value]) => [name, localise(value)]));
  const running = startProcess([process.execPath, MAIN, ...args], { env: { HOME: scratchFolder(), ...local } });
  return Object.assign(running, { address, get: (path) => fetch(`http://${address}${path}`) });
}

export function waitForStatus(container, path, status = 200) {
  return waitFor(`${status} from ${path}`, async () => (await container.get(path)).status === status);
}
