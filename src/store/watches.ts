// A destination's interest in a package, through however many subscriptions. It outlives their renaming.
import type { PackageRef } from '../ecosystems/package.js';
import type { Db, Row } from './tables.js';

export interface Watch {
  packageId: number;
  destination: string;
  /** The names of the subscriptions that ask for it. */
  subscriptions: string[];
  /** Only patterns match the package: nobody named it. */
  byPattern: boolean;
  /** A pattern found the package after the subscription was made, so it is announced as a new provider. */
  announce: boolean;
  /** How many of the existing releases are to be reported, and for how many that has been done. */
  backfill: number;
  backfilled: number;
  /** The first successful poll; null until then. */
  startedAt: number | null;
}

function decode(row: Row<'watches'>): Watch {
  return {
    packageId: row.package_id,
    destination: row.destination,
    subscriptions: JSON.parse(row.subscriptions),
    byPattern: row.by_pattern === 1,
    announce: row.announce === 1,
    backfill: row.backfill,
    backfilled: row.backfilled,
    startedAt: row.started_at,
  };
}

/** A watch, with its package's name and what the last poll made of the package. */
export type PackageWatch = Watch & PackageRef & Pick<Row<'packages'>, 'state' | 'error'>;

/** Every destination's watches on the provider's packages. */
export async function watchesOfProvider(db: Db, providerKey: string): Promise<PackageWatch[]> {
  const rows = await db
    .selectFrom('watches')
    .innerJoin('packages', 'packages.id', 'watches.package_id')
    .selectAll('watches')
    .select(['registry', 'name', 'state', 'error'])
    .where('family', '=', providerKey)
    .execute();
  return rows.map(({ registry, name, state, error, ...watch }) => ({ ...decode(watch), registry, name, state, error }));
}
