import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PUBLIC_REGISTRY } from '../../src/registries/npm/npmrc.js';
import { createRegistries } from '../../src/registries/registries.js';
import { AccessDeniedError } from '../../src/support/http/fetcher.js';
import { scratchFolder } from '../support/scratch.js';
import { failureOf, NAMES, registryAt, serve } from './peers.js';

beforeEach(() => {
  const inherited = Object.keys(process.env).filter((name) => /^(npm_config_|pip_|uv_)|_proxy$/i.test(name));
  for (const name of inherited) vi.stubEnv(name, undefined);
  vi.stubEnv('PIP_CONFIG_FILE', devNull);
});
afterEach(() => vi.unstubAllEnvs());

const useFile = (variable, content) => vi.stubEnv(variable, join(scratchFolder({ file: content }), 'file'));
const useNpmrc = (content) => useFile('npm_config_userconfig', content);
const notFound = (_request, response) => response.writeHead(404).end();
const authorizations = ({ requests }) => requests.map(({ headers }) => headers.authorization);
const listing = (link) => ({
  versions: { '1.0.0': { dist: { tarball: link } } },
  files: [{ filename: 'pulumi_demo-1.0.0.tar.gz', url: link }],
});

test('npm: scopes have their own registries, and the longest path has the token', async () => {
  const server = await serve(notFound);
  vi.stubEnv('TEAM_TOKEN', 'team').stubEnv('npm_config_registry', `${server.url}/all`);
  useNpmrc(
    `@pulumi:registry=${server.url}/team\n//${server.host}/:_auth=YTpi\n//${server.host}/team/:_authToken=\${TEAM_TOKEN}`,
  );
  const { npm } = createRegistries({});
  await npm.list('@pulumi/demo');
  await npm.list('other');
  await registryAt('npm', `${server.url}/team/configured`).list('@pulumi/demo');
  expect(server.requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
    ['/team/@pulumi%2fdemo', 'Bearer team'],
    ['/all/other', 'Basic YTpi'],
    ['/team/configured/@pulumi%2fdemo', 'Bearer team'],
  ]);
});

test('npm: an .npmrc that cannot be loaded is an error, not a fall back to the public registry', () => {
  useNpmrc('registry=http://127.0.0.1:1\n//127.0.0.1:1/:_authToken=${UNSET_TOKEN}');
  expect(() => createRegistries({}).npm.urlFor('a')).toThrow('UNSET_TOKEN, which is not set');
});

test("npm: a mirror's links to the public registry lead back to the mirror", async () => {
  const { url } = await serve(() => listing(`${PUBLIC_REGISTRY}a/-/a-1.0.0.tgz`));
  expect((await registryAt('npm', `${url}/npm`).list('a')).releases[0].files[0].url).toBe(`${url}/npm/a/-/a-1.0.0.tgz`);
});

test('PyPI: the index is the first of config, PIP_INDEX_URL, UV_DEFAULT_INDEX, pip.conf and the public one', () => {
  const index = (settings = {}) => createRegistries(settings).pypi.urlFor('a');
  expect(index()).toMatch(/^https:\/\/[^/]+\/simple\/$/);
  useFile('PIP_CONFIG_FILE', '[global]\r\nindex_url: http://me:secret@127.0.0.1:1/conf\r\n');
  expect(index()).toBe('http://127.0.0.1:1/conf/');
  vi.stubEnv('UV_DEFAULT_INDEX', 'internal=http://127.0.0.1:1/uv');
  expect(index()).toBe('http://127.0.0.1:1/uv/');
  vi.stubEnv('PIP_INDEX_URL', 'http://127.0.0.1:1/pip/');
  expect(index()).toBe('http://127.0.0.1:1/pip/');
  expect(index({ pypi: { url: 'http://127.0.0.1:1/ours' } })).toBe('http://127.0.0.1:1/ours/');
});

test.each(['npm', 'pypi'])('%s: credentials follow no link or redirect to another origin', async (kind) => {
  const elsewhere = await serve(() => 'archive');
  const home = await serve((request, response) =>
    request.url === '/file'
      ? response.writeHead(302, { location: elsewhere.url }).end()
      : listing(`http://me:secret@${home.host}/file`),
  );
  const registry = registryAt(kind, `http://me:se%40cret@${home.host}`);
  const { releases, cursor } = await registry.list(NAMES[kind]);
  const [file] = releases[0].files;
  expect(await text(await registry.open(NAMES[kind], file))).toBe('archive');
  await text(await registry.open(NAMES[kind], { ...file, url: elsewhere.url }));
  expect(authorizations(home)).toEqual(Array(2).fill(`Basic ${btoa('me:se@cret')}`));
  expect(authorizations(elsewhere)).toEqual([undefined, undefined]);
  expect(JSON.stringify([releases, cursor, registry.urlFor(NAMES[kind])])).not.toContain('cret');
});

test.each([
  ['npm', '.npmrc'],
  ['pypi', 'PIP_INDEX_URL'],
])('%s: a refusal names the remedy and no secret', async (kind, remedy) => {
  const { host } = await serve((_request, response) => response.writeHead(401).end());
  const error = await failureOf(registryAt(kind, `http://me:secret@${host}`).list(NAMES[kind]));
  expect(error).toBeInstanceOf(AccessDeniedError);
  expect(error.message).toContain(remedy);
  expect(error.message).not.toContain('secret');
});

test.each(['127.0.0.1:1/secret', 'http://me:sec/ret@127.0.0.1:1', 'http://127.0.0.1:12/secret@127.0.0.1:1'])(
  'a malformed URL is refused without being quoted: %s',
  (url) => expect(() => registryAt('pypi', url)).toThrow(/^registries.pypi.url is not an http or https URL(?!.*ret)/),
);

test.each(['npm', 'pypi'])('%s: HTTP_PROXY and NO_PROXY are honoured', async (kind) => {
  const [proxy, target] = [await serve(notFound), await serve(notFound)];
  vi.stubEnv('HTTP_PROXY', proxy.host);
  await registryAt(kind, target.url).list(NAMES[kind]);
  vi.stubEnv('NO_PROXY', '127.0.0.1');
  await registryAt(kind, target.url).list(NAMES[kind]);
  expect(proxy.requests.map(({ url }) => new URL(url).host)).toEqual([target.host]);
  expect(target.requests).toHaveLength(1);
});

test.each([
  ['npm', (path) => useNpmrc(`cafile=${path}`)],
  ['pypi', (path) => vi.stubEnv('PIP_CERT', path)],
])('%s: a private CA is trusted once it is named', async (kind, trust) => {
  const folder = scratchFolder();
  const command =
    'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', command.split(' '), { cwd: folder, stdio: 'ignore' });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name)));
  const { host } = await serve(notFound, createServer({ key, cert }));
  await expect(registryAt(kind, `https://${host}`).list(NAMES[kind])).rejects.toThrow('NODE_EXTRA_CA_CERTS');
  trust(join(folder, 'cert'));
  expect(await registryAt(kind, `https://${host}`).list(NAMES[kind])).toEqual({ state: 'unknown' });
});
