import { createRequire } from 'node:module';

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

/** How a registry spells and orders its versions. */
export interface VersionScheme {
  /** Null for text that the scheme cannot order. */
  parse(text: string): Version | null;
  /** Text that cannot be parsed sorts first. */
  compare(a: string, b: string): number;
  /** A version from any registry, as this one writes it: `1.5.0a17` is npm's `1.5.0-alpha.17`. */
  spell(text: string): string;
  /** Whether a dependency's range, in the registry's own syntax, allows the version. True if it cannot be read. */
  allows(range: string, version: string): boolean;
}

// Loaded on first use: a comparison of two npm archives never needs PEP 440, and start-up is most of its time.
const require = createRequire(import.meta.url);
const pep440 = (): typeof import('@renovatebot/pep440') => require('@renovatebot/pep440');
const semver = (): typeof import('semver') => require('semver');
const parseSemver: typeof import('semver').parse = require('semver/functions/parse');

const STAGE_NAMES: Record<string, string> = { a: 'alpha', b: 'beta', rc: 'rc' };

export const SEMVER: VersionScheme = {
  parse: fromSemver,
  compare(a, b) {
    const [left, right] = [parseSemver(a.replace(/^v/i, '')), parseSemver(b.replace(/^v/i, ''))];
    return left && right ? left.compare(right) : Number(Boolean(left)) - Number(Boolean(right));
  },
  // Some package.json files have a `v` before the version, or `+build` after it, which the registry leaves out.
  spell: (text) => parseSemver(text.replace(/^v/i, ''))?.version ?? fromPep440(text)?.key ?? text,
  allows: (range, version) => semver().validRange(range) === null || semver().satisfies(version, range),
};

export const PEP_440: VersionScheme = {
  parse: fromPep440,
  compare(a, b) {
    const { valid, compare } = pep440();
    return valid(a) && valid(b) ? compare(a, b) : Number(Boolean(valid(a))) - Number(Boolean(valid(b)));
  },
  spell: (text) => pep440().clean(text) ?? text,
  allows(requirement, version) {
    // `(>=3.0,<4) ; python_version < "3.9"` → `>=3.0,<4`
    const range = requirement.replace(/;.*|[()]/gs, '').trim();
    const { validRange, satisfies } = pep440();
    return range === '' || !validRange(range) || satisfies(version, range);
  },
};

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
