// How long a huge packument keeps a request waiting that needs both the event loop and the store.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { waitFor } from '../../test/support/ports.js';
import { interleaved, median, seconds, timed, withRig } from './rig.js';

const NAME = '@pulumi/big';
const VERSIONS = 10_000;

/** Nightly alphas, with manifests as large as npm's own, which carry signatures, maintainers and dependencies. */
function history() {
  const people = ['one', 'two', 'three'].map((name) => ({ name, email: `${name}@example.com` }));
  const manifests = Array.from({ length: VERSIONS }, (_, number) => {
    const version = `0.${Math.floor(number / 50)}.0-alpha.${1_700_000_000 + number}`;
    const hash = (algorithm, encoding) => createHash(algorithm).update(version).digest(encoding);
    return {
      name: NAME,
      version,
      description: 'A Pulumi package for creating and managing cloud resources. '.repeat(2),
      keywords: ['pulumi', 'big', 'category/cloud', 'kind/native'],
      homepage: 'https://example.com/big',
      repository: { type: 'git', url: 'git+https://example.com/pulumi-big.git' },
      license: 'Apache-2.0',
      scripts: { build: 'tsc' },
      dependencies: { '@pulumi/pulumi': '^3.142.0', mime: '^2.0.0', resolve: '^1.7.1' },
      devDependencies: { '@types/mime': '^2.0.0', '@types/node': '^10.0.0', typescript: '^4.3.5' },
      pulumi: { resource: true, name: 'big', version },
      gitHead: hash('sha1', 'hex'),
      _id: `${NAME}@${version}`,
      _npmUser: people[0],
      maintainers: people,
      dist: {
        tarball: `http://127.0.0.1/${NAME}/-/big-${version}.tgz`,
        integrity: `sha512-${hash('sha512', 'base64')}`,
        shasum: hash('sha1', 'hex'),
        fileCount: 9000,
        unpackedSize: 90_000_000,
        signatures: [{ keyid: `SHA256:${hash('sha256', 'base64')}`, sig: hash('sha512', 'base64') }],
      },
    };
  });
  return {
    versions: Object.fromEntries(manifests.map((manifest) => [manifest.version, manifest])),
    time: Object.fromEntries(manifests.map(({ version }) => [version, '2020-01-01T00:00:00.000Z'])),
  };
}

export async function stall() {
  const old = history();
  // Made beforehand, since this process also holds the stopwatch.
  let served;
  const server = createServer(async (request, response) => {
    await waitFor('the stopwatch', () => served);
    const etag = `"${served.length}"`;
    if (request.headers['if-none-match'] === etag) response.writeHead(304).end();
    else response.writeHead(200, { etag, 'content-type': 'application/json' }).end(served);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const settings = { poll: '1s', registries: { npm: { url: `http://127.0.0.1:${server.address().port}` } } };

  const measure = () =>
    withRig(NAME, settings, async ({ registry, publish, alerts, start }) => {
      const packumentWith = async (version) => {
        publish(NAME, version);
        const { versions, time } = await (await fetch(`${registry.npmUrl}/${NAME}`)).json();
        const all = { name: NAME, versions: { ...old.versions, ...versions }, time: { ...old.time, ...time } };
        return Buffer.from(JSON.stringify(all));
      };
      const [first, later] = [await packumentWith('1.0.0'), await packumentWith('1.1.0')];
      // The first poll is answered only once the service has finished starting.
      served = undefined;
      const [service] = await Promise.all([start(), once(server, 'request')]);
      await fetch(`${service.url}/readyz`);
      served = first;
      const longestUntil = async (done) => {
        const probe = () => fetch(`${service.url}/readyz`).then((reply) => reply.text());
        let longest = 0;
        while (!done()) longest = Math.max(longest, await timed(probe));
        return longest;
      };
      const stalls = [await longestUntil(() => service.stderr.includes('"msg":"Watching"'))];
      served = later;
      return [...stalls, await longestUntil(() => alerts().length > 0)];
    });

  const [runs] = await interleaved([measure]).finally(() => server.close());
  const size = `${Math.round(served.length / 1e6)} MB`;
  return [
    [
      `Longest stall of other work for a packument of 10,000 versions (${size}): first poll, later poll`,
      [0, 1].map((poll) => seconds(median(runs.map((run) => run[poll])))).join(', '),
    ],
  ];
}
