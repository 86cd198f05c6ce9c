import type { PackageRef } from '../ecosystems/package.js';
import type { ReleaseFile } from '../registries/registry.js';
import type { Db, Row } from './tables.js';

export type StoredRelease = Row<'releases'> & PackageRef & { family: string };

/** Releases with their package's name. */
export function selectReleases(db: Db) {
  return db
    .selectFrom('releases')
    .innerJoin('packages', 'packages.id', 'releases.package_id')
    .selectAll('releases')
    .select(['packages.registry', 'packages.name', 'packages.family']);
}

export function loadRelease(db: Db, id: number): Promise<StoredRelease> {
  return selectReleases(db).where('releases.id', '=', id).executeTakeFirstOrThrow();
}

export function findRelease(db: Db, packageId: number, versionKey: string): Promise<StoredRelease | undefined> {
  return selectReleases(db)
    .where('package_id', '=', packageId)
    .where('version_key', '=', versionKey)
    .executeTakeFirst();
}

export function filesOf({ files }: Row<'releases'>): ReleaseFile[] {
  return JSON.parse(files);
}

/** Whether its files are gone for certain, as opposed to yanked or absent from one reply. */
export function hasVanished({ missing_since, withdrawn }: Row<'releases'>): boolean {
  return missing_since !== null && withdrawn !== null;
}
