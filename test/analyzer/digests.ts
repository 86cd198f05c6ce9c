// What the analysis says of a fixed set of published pairs, as one digest for each.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { compare } from '../compare/packages.js';
import { npmTarball, sdist, wheel } from '../support/releases.js';

export const RECORD = new URL('recorded.json', import.meta.url);
export const readRecord = () => JSON.parse(readFileSync(RECORD, 'utf8'));

/** Small releases that between them have both languages, all formats, hand-written code and most rules. */
const PAIRS = [
  [npmTarball, '@pulumi/awsx', '3.1.0', '3.2.0'],
  [npmTarball, '@pulumi/command', '1.0.0', '1.2.1'],
  [npmTarball, '@pulumi/docker', '3.6.1', '4.2.4'],
  [npmTarball, '@pulumi/eks', '2.8.1', '3.9.1'],
  [npmTarball, '@pulumi/tls', '4.11.4', '5.0.1'],
  [npmTarball, '@pulumi/vault', '5.6.0', '7.8.0'],
  [sdist, 'pulumi-newrelic', '5.1.0', '5.2.0'],
  [sdist, 'pulumi-postgresql', '3.6.0', '3.10.0'],
  [wheel, 'pulumi-docker', '4.5.5', '4.8.1'],
  [wheel, 'pulumi-github', '5.26.0', '6.7.3'],
  [wheel, 'pulumi-gitlab', '9.2.1', '9.3.0'],
  [wheel, 'pulumi-tailscale', '0.29.0', '0.29.1'],
];

export async function analyseFixedPairs() {
  const record = { analyzerVersion: '', digests: {} };
  for (const [fetch, name, from, to] of PAIRS) {
    const { analyzerVersion, ...report } = (await compare(fetch(name, from), fetch(name, to))).report;
    record.analyzerVersion = analyzerVersion;
    record.digests[`${name} ${from} ${to}`] = hash('sha256', JSON.stringify(report)).slice(0, 16);
  }
  return record;
}
