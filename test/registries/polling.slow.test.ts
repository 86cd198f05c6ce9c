import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { InputError, OutageError } from '../../src/support/errors.js';
import { ARCHIVE, failureOf, NAMES, oneRelease, registryAt, serve } from './peers.js';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe.each(['npm', 'pypi'])('%s', (kind) => {
  test('an unchanged package transfers no body, and a withdrawal carries its reason', async () => {
    const { fake, name, registry } = await oneRelease(kind);
    const { cursor } = await registry.list(name);
    expect(await registry.list(name, cursor)).toEqual({ state: 'unchanged' });
    expect(fake.requests.map(({ status }) => status)).toEqual([200, 304]);
    fake.withdraw(kind, name, '1.0.0', 'broken');
    const withdrawal = { how: kind === 'npm' ? 'deprecated' : 'yanked', reason: 'broken' };
    expect((await registry.list(name, cursor)).releases).toMatchObject([{ publishedAt: 1000, withdrawal }]);
  });

  test("another registry's cursor is not used", async () => {
    const [first, second] = [await oneRelease(kind), await oneRelease(kind)];
    const { cursor } = await first.registry.list(first.name);
    expect((await second.registry.list(second.name, cursor)).state).toBe('listed');
  });

  test.each(['429', '500', 'cut'])('a brief fault (%s) is ridden out', async (fault) => {
    const { fake, name, registry } = await oneRelease(kind);
    fake.fail(fault, { times: 1, retryAfter: 0 });
    expect((await registry.list(name)).releases).toHaveLength(1);
    expect(fake.requests).toHaveLength(2);
  });

  test.each([
    ['500', 'answered 500'],
    ['cut', 'Could not read'],
    ['stall', 'took too long'],
    ['login-page', 'login page'],
  ])('a lasting fault (%s) is an outage', async (fault, message) => {
    if (fault === 'stall') vi.stubEnv('npm_config_fetch_timeout', '200').stubEnv('PIP_TIMEOUT', '0.2');
    const { fake, name, registry } = await oneRelease(kind);
    fake.fail(fault);
    const error = await failureOf(registry.list(name));
    expect(error).toBeInstanceOf(OutageError);
    expect(error.message).toContain(message);
  });

  test('a long Retry-After is handed back, and holds back other requests', async () => {
    const { fake, name, registry } = await oneRelease(kind);
    fake.fail('429', { times: 1, retryAfter: 120 });
    expect((await failureOf(registry.list(name))).retryAfterMs).toBe(120_000);
    expect((await failureOf(registry.list(`${name}2`))).retryAfterMs).toBeGreaterThan(100_000);
    expect(fake.requests).toHaveLength(1);
    vi.setSystemTime(Date.now() + 121_000);
    expect((await registry.list(name)).state).toBe('listed');
  });

  test.each([[''], [{}], [{ error: 'oops' }], [{ versions: { '1.0.0': 1 }, files: [1] }]])(
    'garbage is never an empty listing: %j',
    async (body) => {
      const { url } = await serve(() => body);
      expect(await failureOf(registryAt(kind, url).list(NAMES[kind]))).toBeInstanceOf(OutageError);
    },
  );

  test('a pattern lists names, or says that the registry cannot', async () => {
    const { fake, name, registry } = await oneRelease(kind);
    fake.publish(kind, 'unrelated', '1.0.0', ARCHIVE);
    const pattern = name.replace('demo', '*');
    expect(await registry.search(pattern)).toEqual([name]);
    fake.fail('login-page', { on: 'search' });
    await expect(registry.search(pattern)).rejects.toThrow(/cannot list|login page/);
    fake.clearFaults();
    fake.fail('cannot-list');
    await expect(registry.search(pattern)).rejects.toThrow('cannot list');
  });
});

test('at most 16 requests to an origin are under way at once', async () => {
  let [open, most] = [0, 0];
  const { url } = await serve((_request, response) => {
    most = Math.max(most, ++open);
    setTimeout(() => open-- && response.writeHead(404).end(), 30);
  });
  const registry = registryAt('npm', url);
  await Promise.all(Array.from({ length: 100 }, (_, index) => registry.list(`package-${index}`)));
  expect(most).toBeLessThanOrEqual(16);
});

test('a reply that inflates past the limit is refused', async () => {
  const member = gzipSync(Buffer.alloc(2 ** 20));
  const { url } = await serve((_request, response) =>
    response.setHeader('content-encoding', 'gzip').end(Buffer.concat(Array(257).fill(member))),
  );
  await expect(registryAt('npm', url).list('big')).rejects.toThrow('limit of 256 MiB');
});

test('npm: an odd release hides no other, and old hashes are read', async () => {
  const versions = {
    '0.0.1': null,
    '0.0.2': { dist: { tarball: 'file:///archive.tgz' } },
    '1.0.0': { deprecated: '', dist: { tarball: '/a.tgz', shasum: 'AB', integrity: 7 } },
  };
  const { url } = await serve((_request, response) =>
    response.setHeader('content-encoding', 'gzip').end(gzipSync(JSON.stringify({ versions, time: 'never' }))),
  );
  const file = {
    artifact: 'tarball',
    filename: 'pulumi-demo-1.0.0.tgz',
    url: `${url}/a.tgz`,
    hash: { algorithm: 'sha1', hex: 'ab' },
  };
  expect((await registryAt('npm', url).list(NAMES.npm)).releases).toEqual([
    { version: '1.0.0', publishedAt: null, withdrawal: null, files: [file] },
  ]);
});

test('npm: an unpublished package says so', async () => {
  const { fake, name, registry } = await oneRelease('npm');
  fake.remove('npm', name);
  expect((await registry.list(name)).state).toBe('unpublished');
});

test('npm: search is paged where there is no listing', async () => {
  const { fake, registry } = await oneRelease('npm');
  for (let index = 0; index < 300; index++) fake.publish('npm', `pulumi-${index}`, '1.0.0', ARCHIVE);
  expect(await registry.search('pulumi-*')).toHaveLength(300);
});

test('PyPI: a lower serial is stale, unless it lasts for more than a day', async () => {
  const { fake, name, registry } = await oneRelease('pypi');
  fake.publish('pypi', name, '1.1.0', ARCHIVE);
  const { cursor } = await registry.list(name);
  fake.fail('stale');
  expect(await registry.list(name, cursor)).toEqual({ state: 'unchanged' });
  vi.setSystemTime(Date.now() + 2 * 86_400_000);
  expect((await registry.list(name, cursor)).releases).toHaveLength(1);
});

test('PyPI: owners and quarantine', async () => {
  const { fake, name, registry } = await oneRelease('pypi');
  fake.setOwners(name, ['Pulumi']);
  expect(await registry.owners(name)).toEqual(['pulumi']);
  expect(await failureOf(registry.owners('pulumi-other'))).toBeInstanceOf(InputError);
  fake.quarantine(name);
  expect((await registry.list(name)).state).toBe('quarantined');
});

test('PyPI: an HTML page is grouped into releases with one file of each kind', async () => {
  const links = [
    ['pulumi_demo-1.0.0-cp311-cp311-win_amd64.whl'],
    ['Pulumi.Demo-1.0.0-1-py3-none-any.whl#md5=AA'],
    ['pulumi-demo-1.0.zip'],
    ['pulumi_demo-1.0.0.tar.gz', 'data-yanked'],
    ['pulumi-demo-1.1.0-1.tar.gz', 'data-yanked="a &amp; b"'],
    ['pulumi_demo-2.0.0a1%2Babc.tar.gz', 'data-yanked=""'],
    ['pulumi-demo-extras-3.0.0.tar.gz'],
    ['pulumi_demo-oddity.tar.gz'],
  ];
  const { url } = await serve((request, response) =>
    request.url.startsWith('/simple')
      ? response.writeHead(301, { location: '/moved/demo/' }).end()
      : links.map(([file, attribute = '']) => `<a href="../files/${file}" ${attribute}>…</a>`).join(''),
  );
  const { releases } = await registryAt('pypi', `${url}/simple`).list('Pulumi_Demo');
  expect(
    releases.map(({ version, files, withdrawal }) => [version, files.map((file) => file.filename), withdrawal]),
  ).toEqual([
    ['1.0.0', ['Pulumi.Demo-1.0.0-1-py3-none-any.whl', 'pulumi-demo-1.0.zip'], null],
    ['1.1.0.post1', ['pulumi-demo-1.1.0-1.tar.gz'], { how: 'yanked', reason: 'a & b' }],
    ['2.0.0a1+abc', ['pulumi_demo-2.0.0a1+abc.tar.gz'], { how: 'yanked', reason: null }],
  ]);
  expect(releases[0].files[0]).toMatchObject({
    url: `${url}/moved/files/Pulumi.Demo-1.0.0-1-py3-none-any.whl`,
    hash: { algorithm: 'md5', hex: 'aa' },
  });
});

test('PyPI: a page that ends early without a length is not believed', async () => {
  const { url } = await serve(({ socket }) => {
    socket.end('HTTP/1.0 200 OK\r\n\r\n<html><body><a href="pulumi_demo-1.0.0.tar.gz">x</a>');
  });
  await expect(registryAt('pypi', url).list(NAMES.pypi)).rejects.toThrow('a whole page');
});

test('PyPI: a newer major version of the API is refused', async () => {
  const { url } = await serve(() => ({ meta: { 'api-version': '2.0' }, files: [] }));
  await expect(registryAt('pypi', url).list(NAMES.pypi)).rejects.toThrow('newer Simple API');
});

test('npm: a stray byte in a packument hides no release', async () => {
  const versions = { '1.0.0': { deprecated: 'é', dist: { tarball: 'a.tgz' } } };
  const { url } = await serve((_request, response) =>
    response.end(Buffer.from(JSON.stringify({ versions }), 'latin1')),
  );
  expect((await registryAt('npm', url).list('a')).releases).toMatchObject([{ withdrawal: { reason: '\ufffd' } }]);
});

test.each([
  [
    'HTML',
    '<a href="/simple/pulumi-aws/">Pulumi_AWS</a><a href="/simple/other/">other</a><a href="/help">pulumi-help</a>',
  ],
  ['JSON', { meta: {}, projects: [{ name: 'Pulumi_AWS' }, { name: 'other' }, { name: 7 }] }],
])('PyPI: a root page is asked for in HTML, and read in %s', async (_format, page) => {
  const { url, requests } = await serve(() => page);
  expect(await registryAt('pypi', url).search('pulumi-*')).toEqual(['pulumi-aws']);
  expect(requests[0].headers.accept).toMatch(/^application\/vnd.pypi.simple.v1\+html,/);
});

test('a packument of many megabytes reads like a small one, and is no listing if it is cut short', async () => {
  const manifest = { deprecated: 'Très vieux ☠', readme: 'é'.repeat(400), dist: { tarball: 'a.tgz' } };
  const versions = Object.fromEntries(Array.from({ length: 8000 }, (_, patch) => [`1.0.${patch}`, manifest]));
  let body = JSON.stringify({ versions, time: { '1.0.7999': '1970-01-01T00:00:01Z' } });
  const registry = registryAt('npm', (await serve(() => body)).url);
  const { releases } = await registry.list('big');
  expect([releases.length, releases.at(-1).publishedAt]).toEqual([8000, 1000]);
  expect(new Set(releases.map(({ withdrawal }) => withdrawal.reason))).toEqual(new Set([manifest.deprecated]));
  body = body.slice(0, -1);
  expect(await failureOf(registry.list('big'))).toBeInstanceOf(OutageError);
});
