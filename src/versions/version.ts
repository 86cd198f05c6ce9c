import { createRequire } from 'node:module';
import type { RegistryName } from '../packages/package.js';

/**
 * A version in a form that both registries share. Semver's `1.5.0-alpha.17` and PEP 440's `1.5.0a17` parse alike.
 * `stage` is null for a stable release.
 */
export interface Version {
  numbers: [major: number, minor: number, patch: number];
  stage: string | null;
  /** The same for one release on either registry: semver spelling, no `v`, no build metadata. */
  key: string;
}

// Loaded on first use: a comparison of two npm archives never needs PEP 440, and start-up is most of its time.
const require = createRequire(import.meta.url);
const pep440 = (): typeof import('@renovatebot/pep440') => require('@renovatebot/pep440');
const parseSemver: typeof import('semver').parse = require('semver/functions/parse');

const STAGE_NAMES: Record<string, string> = { a: 'alpha', b: 'beta', rc: 'rc' };

/** Null for text that the registry's own scheme cannot order. */
export function parseVersion(registry: RegistryName, text: string): Version | null {
  return registry === 'npm' ? fromSemver(text) : fromPep440(text);
}

/** For versions that users write, in either registry's spelling. */
export function parseAnyVersion(text: string): Version | null {
  // `1.0.0-post.1` is valid in both, and Pulumi means PEP 440's post-release by it.
  return fromPep440(text.trim()) ?? fromSemver(text.trim());
}

function fromSemver(text: string): Version | null {
  const parsed = parseSemver(text.replace(/^v/i, ''));
  if (!parsed) return null;
  const [first] = parsed.prerelease;
  const stage = first === undefined ? null : (/^[a-z]+/i.exec(String(first))?.[0].toLowerCase() ?? 'prerelease');
  const numbers: Version['numbers'] = [parsed.major, parsed.minor, parsed.patch];
  // `-alpha`, `-alpha1` and `-alpha.1` reach PyPI as `a0`, `a1` and `a1`.
  const numbered = /^(alpha|beta|rc|dev)\.?(\d*)$/.exec(parsed.prerelease.join('.'));
  const key = numbered ? `${numbers.join('.')}-${numbered[1]}.${numbered[2] || 0}` : parsed.version;
  return { numbers, stage, key };
}

function fromPep440(text: string): Version | null {
  const parsed = pep440().explain(text);
  if (!parsed) return null;
  const [major = 0, minor = 0, patch = 0, ...more] = parsed.release;
  while (more.at(-1) === 0) more.pop();
  const [letter, number] = parsed.pre ?? [];
  const preStage = letter === undefined ? null : (STAGE_NAMES[letter] ?? String(letter));
  const suffixes = [
    ...(preStage ? [`${preStage}.${number}`] : []),
    ...(parsed.is_postrelease ? [`post.${parsed.post}`] : []),
    ...(parsed.is_devrelease ? [`dev.${parsed.dev}`] : []),
  ];
  const base = `${parsed.epoch ? `${parsed.epoch}!` : ''}${[major, minor, patch, ...more].join('.')}`;
  return {
    numbers: [major, minor, patch],
    stage: preStage ?? (parsed.is_devrelease ? 'dev' : null),
    key: suffixes.length > 0 ? `${base}-${suffixes.join('.')}` : base,
  };
}

/** Orders two versions by their registry's rules; the two schemes disagree about `dev`. Unparsable text sorts first. */
export function compareVersions(registry: RegistryName, a: string, b: string): number {
  if (registry === 'npm') {
    const [left, right] = [parseSemver(a.replace(/^v/i, '')), parseSemver(b.replace(/^v/i, ''))];
    return left && right ? left.compare(right) : Number(Boolean(left)) - Number(Boolean(right));
  }
  const { valid, compare } = pep440();
  return valid(a) && valid(b) ? compare(a, b) : Number(Boolean(valid(a))) - Number(Boolean(valid(b)));
}

/** The listed version that `wanted` names, whichever way it is spelled. */
export function findVersion<T extends { version: string }>(
  registry: RegistryName,
  releases: readonly T[],
  wanted: string,
): T | undefined {
  const key = (parseVersion(registry, wanted.trim()) ?? parseAnyVersion(wanted))?.key;
  return (
    releases.find(({ version }) => version === wanted) ??
    (key === undefined ? undefined : releases.find(({ version }) => parseVersion(registry, version)?.key === key))
  );
}

/** Lowest first, without the versions that cannot be ordered. Parses each once, as a package can have 10,000. */
export function sortByVersion<T extends { version: string }>(
  registry: RegistryName,
  releases: readonly T[],
): (T & { parsed: Version })[] {
  const sortable = releases.flatMap((release) => {
    const parsed = parseVersion(registry, release.version);
    return parsed ? [{ ...release, parsed }] : [];
  });
  const hasEpoch = sortable.some(({ parsed }) => parsed.key.includes('!'));
  return sortable.sort(
    (a, b) => (hasEpoch ? 0 : compareNumbers(a.parsed, b.parsed)) || compareVersions(registry, a.version, b.version),
  );
}

function compareNumbers({ numbers: a }: Version, { numbers: b }: Version): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}
