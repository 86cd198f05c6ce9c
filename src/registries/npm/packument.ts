// A packument is npm's document for a package, which lists all of its versions.
import { z } from 'zod';
import type { Fetched } from '../../support/http/fetcher.js';
import { webUrl } from '../../support/http/urls.js';
import { storable } from '../../support/reasons.js';
import { forEachYielding } from '../../support/yielding.js';
import { type PackageDocument, parseJson, parseTime, unexpectedReply } from '../documents.js';
import { strongestHash } from '../hashes.js';
import type { ListedRelease } from '../registry.js';
import { PUBLIC_REGISTRY } from './npmrc.js';

// Not z.record, which would copy 10,000 entries at once.
const Table = z.custom<Record<string, unknown>>((value) => value instanceof Object && !Array.isArray(value));
const Packument = z.object({ versions: Table.optional(), time: Table.catch({}) });
const Manifest = z.object({
  deprecated: z.unknown().optional(),
  dist: z.object({ tarball: z.string(), integrity: z.string().catch(''), shasum: z.string().catch('') }),
});

/** What a version must look like to be stored and shown, such as `7.0.0-alpha.1+abc`. */
const PLAUSIBLE_VERSION = /^[\w.+-]{1,256}$/;

export async function parsePackument(
  name: string,
  registry: URL,
  bytes: Buffer,
  reply: Fetched,
): Promise<PackageDocument> {
  const { versions, time = {} } = Packument.safeParse(parseJson(bytes)).data ?? {};
  const manifests = Object.entries(versions ?? {});
  if (manifests.length === 0 && time.unpublished) return { state: 'unpublished', reason: null };

  const releases: ListedRelease[] = [];
  await forEachYielding(manifests, ([version, value]) => {
    const manifest = Manifest.safeParse(value).data;
    const url = webUrl(manifest?.dist.tarball, reply.url);
    if (!manifest || !url || !PLAUSIBLE_VERSION.test(version)) return;
    const { deprecated, dist } = manifest;
    releases.push({
      version,
      publishedAt: parseTime(time[version]),
      files: [
        {
          artifact: 'tarball',
          filename: `${name.replace(/^@/, '').replace('/', '-')}-${version}.tgz`,
          url: throughMirror(url, registry),
          hash: strongestHash({ sha1: dist.shasum, ...integrityDigests(dist.integrity) }),
        },
      ],
      withdrawal: deprecated ? { how: 'deprecated', reason: storable(deprecated) } : null,
    });
  });
  if (!versions || (manifests.length > 0 && releases.length === 0)) throw unexpectedReply(reply, 'an npm package');
  return { state: 'listed', releases, modified: parseTime(time.modified) };
}

/** A mirror may leave the public registry's links in place; npm fetches those from the mirror too. */
function throughMirror(tarball: URL, registry: URL): string {
  return tarball.host === PUBLIC_REGISTRY.host ? `${registry.href}${tarball.pathname.slice(1)}` : tarball.href;
}

/** Subresource Integrity: `sha512-BASE64`, or several of those with spaces between. */
function integrityDigests(integrity: string): Record<string, string> {
  return Object.fromEntries(
    [...integrity.matchAll(/(?:^|\s)(sha\d+)-([\w+/=-]+)/g)].map(([, algorithm, base64 = '']) => [
      algorithm,
      Buffer.from(base64, 'base64').toString('hex'),
    ]),
  );
}
