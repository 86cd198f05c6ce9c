import type { PackageRef } from '../ecosystems/package.js';
import type { ReleaseFile } from '../registries/registry.js';
import type { Db, Row } from './tables.js';

export interface StoredRelease extends Omit<Row<'releases'>, 'files'>, PackageRef {
  providerKey: string;
  files: ReleaseFile[];
}

/** Releases with their package's name, for `decodeRelease`. */
export function selectReleases(db: Db) {
  return db
    .selectFrom('releases')
    .innerJoin('packages', 'packages.id', 'releases.package_id')
    .selectAll('releases')
    .select(['packages.registry', 'packages.name', 'packages.family as providerKey']);
}

export function decodeRelease(row: Omit<StoredRelease, 'files'> & { files: string }): StoredRelease {
  return { ...row, files: JSON.parse(row.files) };
}

export async function loadRelease(db: Db, id: number): Promise<StoredRelease> {
  return decodeRelease(await selectReleases(db).where('releases.id', '=', id).executeTakeFirstOrThrow());
}

export async function findRelease(db: Db, packageId: number, versionKey: string): Promise<StoredRelease | undefined> {
  const row = await selectReleases(db)
    .where('package_id', '=', packageId)
    .where('version_key', '=', versionKey)
    .executeTakeFirst();
  return row && decodeRelease(row);
}

/** Whether its files are gone for certain, as opposed to yanked or absent from one reply. */
export function hasVanished({ missing_since, withdrawn }: StoredRelease): boolean {
  return missing_since !== null && withdrawn !== null;
}
