import type { ReleaseFile } from './registry.js';

const STRONGEST_FIRST = ['sha512', 'sha384', 'sha256', 'sha224', 'sha1', 'md5'];

/** `digests` maps an algorithm's name to hex. A malformed digest is kept, so that the download fails its check. */
export function strongestHash(digests: Record<string, unknown>): ReleaseFile['hash'] {
  for (const algorithm of STRONGEST_FIRST) {
    const hex = digests[algorithm];
    if (typeof hex === 'string' && hex) return { algorithm, hex: hex.toLowerCase() };
  }
  return null;
}
