import type { Version } from './version-schemes.js';

interface Candidate {
  parsed: Version;
  /** False once it is yanked or has vanished. */
  available: boolean;
}

export interface BaselineChoice<T> {
  /** Null for a package's first release. */
  baseline: T | null;
  /** The release that would have been the baseline, had it been available. */
  passedOver: T | null;
  /** The last prerelease that led up to a stable release. */
  prerelease: T | null;
}

/** `below` holds every known release under `release`, highest first. */
export function chooseBaseline<T extends Candidate>(release: Version, below: readonly T[]): BaselineChoice<T> {
  const stable = below.filter(({ parsed }) => parsed.stage === null);
  const peers = release.stage === null && stable.length > 0 ? stable : below;
  const baseline = peers.find(isAvailable) ?? below.find(isAvailable) ?? null;
  const passedOver = peers[0] === baseline ? null : (peers[0] ?? null);
  if (release.stage !== null) return { baseline, passedOver, prerelease: null };

  const sinceBaseline = baseline ? below.slice(0, below.indexOf(baseline) + 1) : below;
  const prereleases = sinceBaseline.filter(({ parsed }) => parsed.stage !== null);
  return { baseline, passedOver, prerelease: prereleases.find(isAvailable) ?? prereleases[0] ?? null };
}

const isAvailable = ({ available }: Candidate) => available;
