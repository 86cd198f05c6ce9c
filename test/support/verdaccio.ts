// A real npm registry on loopback, with no uplinks.
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { extract } from 'tar-stream';
import { freePort } from './ports.js';
import { startServerProcess } from './registry-process.js';
import { PROJECT_ROOT } from './releases.js';

export async function startVerdaccio() {
  const folder = mkdtempSync(join(tmpdir(), 'provider-watch-verdaccio-'));
  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}`;
  const config = {
    storage: './storage',
    uplinks: {},
    packages: { '**': { access: '$all', publish: '$all' } },
    web: { enable: false },
    middlewares: { audit: { enabled: false } },
    max_body_size: '200mb',
    listen: address,
    log: { type: 'stderr', level: 'fatal' },
  };
  writeFileSync(join(folder, 'config.yaml'), JSON.stringify(config));
  const args = [join(PROJECT_ROOT, 'node_modules/verdaccio/bin/verdaccio'), '-c', join(folder, 'config.yaml')];
  const stop = await startServerProcess(process.execPath, args, { folder, readyUrl: `${url}/-/ping` });
  return {
    url,
    publish: (tarballPath) => publish(url, readFileSync(tarballPath)),
    unpublish: (name) => unpublish(url, name),
    stop,
  };
}

/** Removes every version, which is far quicker than starting another server. */
async function unpublish(url, name) {
  const response = await fetch(`${url}/${name.replace('/', '%2f')}/-rev/any`, { method: 'DELETE' });
  if (!response.ok) throw new Error(`Verdaccio kept ${name}: ${await response.text()}`);
}

/** Sends the request that `npm publish` would, without the second that npm takes to start. */
async function publish(url, tarball) {
  const manifest = await readPackageJson(tarball);
  const { name } = manifest;
  const version = manifest.version.replace(/^v/, '');
  const filename = `${name.split('/').at(-1)}-${version}.tgz`;
  const dist = {
    tarball: `${url}/${name}/-/${filename}`,
    shasum: createHash('sha1').update(tarball).digest('hex'),
    integrity: `sha512-${createHash('sha512').update(tarball).digest('base64')}`,
  };
  const response = await fetch(`${url}/${name.replace('/', '%2f')}`, {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({
      _id: name,
      name,
      'dist-tags': { latest: version },
      versions: { [version]: { ...manifest, version, dist } },
      _attachments: { [filename]: { data: tarball.toString('base64'), length: tarball.length } },
    }),
  });
  const answer = await response.text();
  if (!response.ok) throw new Error(`Verdaccio refused ${name}@${version}: ${answer}`);
}

async function readPackageJson(tarball) {
  const entries = extract();
  entries.end(gunzipSync(tarball));
  for await (const entry of entries) {
    if (/^[^/]+\/package\.json$/.test(entry.header.name)) return await json(entry);
    entry.resume();
  }
  throw new Error('The tarball has no package.json');
}
