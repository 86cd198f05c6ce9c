// The packages of a project that tie one of its providers to a range, as awsx ties aws.
import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import { type PackageRef, packageId } from '../ecosystems/package.js';
import { findVersion } from '../ecosystems/version.js';
import { runtimeNamed } from '../projects/inventory/runtimes.js';
import type { Holder } from '../report/repository.js';
import type { Assessor } from './assessor.js';
import type { Dependency } from './repository.js';

interface Candidate {
  ref: PackageRef;
  version: string;
  range: string | null;
}

/** One whose range excludes even `current` has a copy of its own already, and so holds nothing back. */
export async function holdersOf(dependency: Dependency, current: string, assessor: Assessor): Promise<Holder[]> {
  const { ref } = dependency.used;
  const holders = await Promise.all(
    candidatesFor(dependency).map(async (candidate) => {
      const requires = candidate.range ?? (await publishedRange(candidate, ref, assessor));
      return requires ? [{ package: packageId(candidate.ref), version: candidate.version, requires }] : [];
    }),
  );
  return holders.flat().filter((holder) => allows(ref, holder, current));
}

export function allows({ registry }: PackageRef, { requires }: Holder, version: string): boolean {
  return ECOSYSTEMS[registry].versions.allows(requires, version);
}

/** Some lockfiles say who needs the package. Others do not, so each of the project's other providers may. */
function candidatesFor({ project, used }: Dependency): Candidate[] {
  // The other runtimes do not install the packages that are compared here.
  if (!runtimeNamed(project.runtime).core) return [];
  const isListed = ({ name }: PackageRef) => used.requiredBy.some(({ ref }) => ref.name === name);
  const others = project.packages.flatMap(({ ref, current, folder }) =>
    ref.name === used.ref.name || isListed(ref) || !current || folder ? [] : { ref, version: current, range: null },
  );
  return [...used.requiredBy, ...others];
}

async function publishedRange({ ref, version }: Candidate, wanted: PackageRef, assessor: Assessor) {
  try {
    const release = findVersion(ref.registry, await assessor.releasesOf(ref), version);
    return release && (await assessor.dependenciesOf(ref, release))[wanted.name];
  } catch (error) {
    // The package's own row says why it cannot be read.
    assessor.explain(error);
    return undefined;
  }
}
