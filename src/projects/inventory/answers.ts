// What one setup says of a package's version, and what follows where a folder has several.
import { posix } from 'node:path';
import type { RegistryName } from '../../ecosystems/ecosystems.js';
import { compareVersions } from '../../ecosystems/version.js';
import type { LockedPackage, Stated } from '../manifests/dependency.js';
import type { Gap, VersionInUse } from './project.js';
import type { Setup } from './setups/setup.js';

/** What may be installed, where the files do not agree on one version. */
export interface Leeway {
  /** As the files put it: a range, a URL, or several versions. */
  text: string;
  allows(version: string): boolean;
  /** The version in a lockfile that does not meet the manifest. */
  locked?: string;
}

export interface VersionAnswer extends VersionInUse {
  name: string;
  source: string;
  /** As in a requirement: a path, or null for a member of the workspace. */
  local?: string | null;
  requires: LockedPackage['requires'];
  leeway?: Leeway;
  /** Whether another setup's version agrees with this one's. */
  allows(version: string): boolean;
  /** Set where setups disagree. */
  dispute?: Gap;
  /** Set where no manifest asks for it, or where the lockfile does not have what one asks for. */
  basis?: 'indirect' | 'stale';
}

/** Undefined where the setup does not have the package. */
export function answerOf(
  registry: RegistryName,
  { requirements, lock }: Setup,
  key: string,
): VersionAnswer | undefined {
  const asked = requirements.filter((requirement) => requirement.key === key);
  const [first] = asked;
  if (!lock || first?.local) return first && fromManifest(registry, first, asked);

  const copies = first ? directCopies(lock, first) : indirectCopies(lock, key);
  const [copy] = copies;
  if (copy?.local !== undefined) return linkedBy(lock.path, copy.name, copy.local);
  const fitting = copies.filter(({ version }) => version && (!first || asked.some(({ allows }) => allows(version))));
  const locked = fromLock(registry, lock.path, fitting);
  if (!first) return locked && { ...locked, basis: 'indirect' };
  if (locked) return locked;
  const held = copy?.version ? `has ${copy.version}` : `lacks ${first.name}`;
  const note = `${lock.path} is out of date: it ${held}, and ${first.file} asks for ${first.range || 'it'}`;
  const wanted = fromManifest(registry, first, asked);
  if (first.local !== undefined) return wanted;
  return { ...wanted, note, basis: 'stale', leeway: { ...leewayOf(asked), locked: copy?.version ?? undefined } };
}

type Lock = NonNullable<Setup['lock']>;

function directCopies({ member, content }: Lock, requirement: Stated): LockedPackage[] {
  const isIt = ({ name }: LockedPackage) => name === requirement.name;
  const installed = content.installedFor(member, requirement.key, requirement).filter(isIt);
  return installed.length > 0 ? installed : content.packages.filter(isIt);
}

function indirectCopies({ member, content }: Lock, key: string): LockedPackage[] {
  const installed = content.installedFor(member, key);
  return installed.length > 0 ? installed : content.packages.filter(({ name }) => name === key);
}

function linkedBy(lockfile: string, name: string, path: string): VersionAnswer {
  const local = posix.join(posix.dirname(lockfile), path);
  return { name, current: null, source: lockfile, exact: false, local, requires: new Map(), allows: () => true };
}

/** Markers or several dependents can leave more than one. The oldest counts, since it has the most breaks ahead of it. */
function fromLock(registry: RegistryName, path: string, copies: LockedPackage[]): VersionAnswer | undefined {
  const versions = ascending(
    registry,
    copies.map(({ version }) => version),
  );
  const oldest = copies.find(({ version }) => version === versions[0]);
  if (!oldest) return undefined;
  const allows = (version: string) => versions.some((own) => compareVersions(registry, own, version) === 0);
  const text = versions.join(' and ');
  return {
    name: oldest.name,
    current: oldest.version,
    source: path,
    exact: versions.length === 1,
    ...(versions.length > 1 && { note: `${path} has ${text}`, leeway: { text, allows } }),
    requires: oldest.requires,
    allows,
  };
}

/** Several requirements for one package are alternatives, which markers or groups choose from. */
function fromManifest(registry: RegistryName, first: Stated, asked: Stated[]): VersionAnswer {
  const versions = ascending(
    registry,
    asked.map(({ lowest }) => lowest),
  );
  const { name, file, local, isPinned } = asked.find(({ lowest }) => lowest === versions[0]) ?? first;
  const exact = isPinned && versions.length === 1;
  const leeway = leewayOf(asked);
  return {
    name,
    current: versions[0] ?? null,
    source: file,
    exact,
    ...(!exact && { leeway }),
    ...(versions.length > 1 && { note: `${file} asks for ${versions.join(' and ')}` }),
    local,
    requires: new Map(),
    allows: leeway.allows,
  };
}

function leewayOf(asked: Stated[]): Leeway {
  return {
    text: asked.map(({ range, url }) => url ?? range).join(' or '),
    allows: (version) => asked.some(({ allows }) => allows(version)),
  };
}

/** The best-founded of a folder's answers. If another rules it out, it is only a guess. */
export function bestOf(registry: RegistryName, answers: VersionAnswer[]): VersionAnswer | undefined {
  const local = answers.find((answer) => answer.local !== undefined);
  if (local) return local;
  const byVersion = answers.toSorted((a, b) => compareVersions(registry, a.current ?? '', b.current ?? ''));
  const exact = byVersion.filter((answer) => answer.exact);
  // Of lower bounds, which all hold at once, the highest is the nearest to the truth.
  const best = exact.find(({ basis }) => basis !== 'stale') ?? exact[0] ?? byVersion.at(-1);
  const version = best?.current;
  // The bound of `>6.0.0` is outside its own range, which is no disagreement.
  const rival =
    version && byVersion.findLast((each) => !each.allows(version) && (best.exact || each.current !== version));
  if (!best || !rival) return best;

  const note =
    rival === best ? `${best.source} has a pin that another line rules out` : `${stated(best)}, but ${stated(rival)}`;
  const remedy = 'Bring them into line, or delete the one that is not in use';
  const reason = `The version of ${best.name} is in doubt: ${note}. ${remedy}`;
  return { ...best, exact: false, note, dispute: { file: rival.source, reason } };
}

function stated({ source, current, exact }: VersionAnswer): string {
  return exact ? `${source} gives ${current}` : `${source} asks for a range${current ? ` from ${current}` : ''}`;
}

function ascending(registry: RegistryName, versions: (string | null)[]): string[] {
  const known = new Set(versions.filter((version) => version !== null));
  return [...known].sort((a, b) => compareVersions(registry, a, b));
}
