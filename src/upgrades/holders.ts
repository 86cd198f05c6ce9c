// The packages of a project that tie one of its providers to a range, as awsx ties aws.
import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import { type PackageRef, packageId } from '../ecosystems/package.js';
import type { Holder } from '../report/repository.js';
import type { Assessor } from './assessor.js';
import { publishedRange } from './indirect.js';
import { type Dependency, installsPackages } from './repository.js';

/** One whose range excludes even `current` has a copy of its own already, and so holds nothing back. */
export async function holdersOf({ project, used }: Dependency, current: string, assessor: Assessor): Promise<Holder[]> {
  if (!installsPackages(project)) return [];
  const holders = await Promise.all(
    project.packages.map(async (other) => {
      // Some lockfiles record the range, which saves a download.
      const locked = used.requiredBy.find(
        ({ ref, version }) => ref.name === other.ref.name && version === other.current,
      );
      const requires = locked?.range ?? (await publishedRange(other, used.ref, assessor));
      if (!requires || !other.current) return [];
      const holder: Holder = { package: packageId(other.ref), version: other.current, requires };
      return [other.exact ? holder : { ...holder, exact: false as const }];
    }),
  );
  return holders.flat().filter((holder) => allows(used.ref, holder, current));
}

export function allows({ registry }: PackageRef, { requires }: Holder, version: string): boolean {
  return ECOSYSTEMS[registry].versions.allows(requires, version);
}
