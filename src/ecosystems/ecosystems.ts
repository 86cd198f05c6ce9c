// All that the rest of the code needs to know of a registry's packages. Talking to the registry is in `registries/`.
import { PEP_440, SEMVER, type VersionScheme } from './version-schemes.js';

export const REGISTRY_NAMES = ['npm', 'pypi'] as const;
export type RegistryName = (typeof REGISTRY_NAMES)[number];

/** The language of an SDK, and of the programs that use it. TypeScript includes JavaScript. */
export type Language = 'typescript' | 'python';

/** A kind of file that a release is published as. */
export type Artifact = 'tarball' | 'wheel' | 'sdist';

/** The config's `twins`: npm name → PyPI name, for providers whose names do not show that they belong together. */
export type Twins = Record<string, string>;

export interface Ecosystem {
  /** The registry's name in messages. */
  label: string;
  language: Language;
  versions: VersionScheme;
  /** The files that a release may have, the one that is best to compare first. */
  artifacts: readonly [Artifact, ...Artifact[]];
  /** A normalised name, or a pattern of them. */
  validName: RegExp;
  /** Names that need no `npm:` or `pypi:` before them. */
  impliedBy: RegExp;
  /** Followed by a provider's name, the package that Pulumi publishes for it. */
  officialPrefix: string;
  /** Names that Pulumi, Pulumiverse and other publishers give to providers. */
  providerName: RegExp;
  /** Whether anyone can publish a name that fits any pattern, so that a subscription may have to name the owners. */
  hasOpenNames: boolean;
  /** The one spelling of a lower-case name. */
  normalize(name: string): string;
  /** What a package shares with its twins: the name of the PyPI one. Null for a package that can have no twin. */
  providerKey(name: string, twins: Twins): string | null;
  /** `ovh`, for a name that is no more than that and the word `pulumi`. Null for any other name. */
  stemOf(name: string): string | null;
}

export const ECOSYSTEMS: Record<RegistryName, Ecosystem> = {
  npm: {
    label: 'npm',
    language: 'typescript',
    versions: SEMVER,
    artifacts: ['tarball'],
    validName: /^(@[a-z0-9][\w.-]*\/)?[a-z0-9*][\w.*-]*$/,
    impliedBy: /^@/,
    officialPrefix: '@pulumi/',
    // @pulumi/aws, @pulumiverse/talos, @ovhcloud/pulumi-ovh, pulumi-clickhouse
    providerName: /^@pulumi(verse)?\/|^@[^/]+\/pulumi|(^|[/-])pulumi(verse)?-/,
    hasOpenNames: false,
    normalize: (name) => name,
    providerKey: pythonTwinOf,
    stemOf: npmStemOf,
  },
  pypi: {
    label: 'PyPI',
    language: 'python',
    versions: PEP_440,
    artifacts: ['wheel', 'sdist'],
    validName: /^[a-z0-9*]([a-z0-9*-]*[a-z0-9*])?$/,
    impliedBy: /^pulumi(verse)?[-_.]/,
    officialPrefix: 'pulumi-',
    // pulumi-aws, pulumiverse-talos, ediri-pulumi-vultr
    providerName: /(^|-)pulumi(verse)?-/,
    hasOpenNames: true,
    normalize: normalizePythonName,
    providerKey: (name) => name,
    stemOf: withoutPulumi,
  },
};

/** PyPI treats runs of `-_.` as the same character (PEP 503). */
function normalizePythonName(name: string): string {
  return name.replace(/[-_.]+/g, '-');
}

/** `@pulumi/aws` → `pulumi-aws`, unless the user's map gives that name to another package. */
function pythonTwinOf(name: string, twins: Twins): string | null {
  const mapped = Object.hasOwn(twins, name) ? twins[name] : undefined;
  if (mapped) return mapped;
  if (!name.startsWith('@')) return null;
  const implied = normalizePythonName(name.slice(1).replace('/', '-'));
  return Object.values(twins).includes(implied) ? null : implied;
}

/** `@ovhcloud/pulumi-ovh` → `ovh`; `@checkly/pulumi` → `checkly`. */
function npmStemOf(name: string): string | null {
  const unscoped = name.endsWith('/pulumi') ? name.slice(1).replace('/', '-') : name.replace(/^@.*\//, '');
  return withoutPulumi(normalizePythonName(unscoped));
}

/** `pulumi-ovh` → `ovh`; `upstash-pulumi` → `upstash`. */
function withoutPulumi(name: string): string | null {
  const stem = name.replace(/^pulumi-|-pulumi$/, '');
  return stem === name ? null : stem;
}
