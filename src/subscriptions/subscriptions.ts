// Adding, removing and listing subscriptions, for the CLI, Slack and email alike.

import type { Subscription } from '../config/subscription.js';
import { durably } from '../store/durably.js';
import { touchSubscriptions } from '../store/settings.js';
import type { Db, Row } from '../store/tables.js';
import { InputError } from '../support/errors.js';
import { nearest } from '../support/nearest.js';

type Source = Row<'subscriptions'>['source'];

export interface StoredSubscription extends Subscription {
  source: Source;
  createdAt: number;
}

export async function storedSubscriptions(db: Db): Promise<StoredSubscription[]> {
  const rows = await db.selectFrom('subscriptions').selectAll().orderBy('created_at').orderBy('name').execute();
  return rows.map(({ spec, source, created_at }) => ({ ...JSON.parse(spec), source, createdAt: created_at }));
}

/** The file's subscriptions as it stands now, which the scheduler may not have copied yet, then the others. */
export async function listSubscriptions(
  db: Db,
  fromFile: Subscription[],
): Promise<(Subscription & { source: Source })[]> {
  const added = (await storedSubscriptions(db))
    .filter(({ source, name }) => source !== 'file' && !fromFile.some((other) => other.name === name))
    .map(({ createdAt: _, ...subscription }) => subscription);
  return [...fromFile.map((subscription) => ({ ...subscription, source: 'file' as const })), ...added];
}

function refuseIfInFile(name: string, fromFile: Subscription[], remedy: string): void {
  if (fromFile.some((subscription) => subscription.name === name)) {
    throw new InputError(`The subscription "${name}" is in the config file. ${remedy}`);
  }
}

/** Adds a subscription, or replaces the one of that name. Asking for mail again also takes back an opt-out. */
export async function saveSubscription(
  db: Db,
  subscription: Subscription,
  { source, fromFile, now }: { source: Exclude<Source, 'file'>; fromFile: Subscription[]; now: number },
): Promise<'added' | 'replaced'> {
  refuseIfInFile(subscription.name, fromFile, 'Change it there, or choose another name.');
  return durably(db, async (trx) => {
    await touchSubscriptions(trx);
    const { name, to } = subscription;
    const { numDeletedRows } = await trx.deleteFrom('subscriptions').where('name', '=', name).executeTakeFirst();
    await trx
      .insertInto('subscriptions')
      .values({ name, source, spec: JSON.stringify(subscription), created_at: now })
      .execute();
    await trx.deleteFrom('opt_outs').where('destination', 'in', to).execute();
    return numDeletedRows > 0n ? 'replaced' : 'added';
  });
}

export async function removeSubscription(db: Db, name: string, fromFile: Subscription[]): Promise<void> {
  refuseIfInFile(name, fromFile, 'Remove it there.');
  const { numDeletedRows } = await durably(db, async (trx) => {
    await touchSubscriptions(trx);
    return trx.deleteFrom('subscriptions').where('name', '=', name).where('source', '!=', 'file').executeTakeFirst();
  });
  if (numDeletedRows > 0n) return;
  const [similar] = nearest(
    name,
    (await listSubscriptions(db, fromFile)).map((other) => other.name),
  );
  const remedy = similar ? `Did you mean "${similar}"?` : 'provider-watch subscriptions lists them.';
  throw new InputError(`There is no subscription called "${name}". ${remedy}`);
}

/**
 * Makes the store's copy of the file's subscriptions equal to the file. One that was added under the same name by
 * other means is kept, under a new name.
 */
export async function copyFileSubscriptions(trx: Db, fromFile: Subscription[], now: number): Promise<void> {
  const stored = await storedSubscriptions(trx);
  const taken = new Set([...stored, ...fromFile].map(({ name }) => name));
  await trx.deleteFrom('subscriptions').where('source', '=', 'file').execute();
  for (const subscription of fromFile) {
    const namesake = stored.find(({ name }) => name === subscription.name);
    if (namesake && namesake.source !== 'file') {
      const { source: _, createdAt: __, ...spec } = namesake;
      const name = unusedName(spec.name, taken);
      taken.add(name);
      const renamed = { name, spec: JSON.stringify({ ...spec, name }) };
      await trx.updateTable('subscriptions').set(renamed).where('name', '=', spec.name).execute();
    }
    const created_at = namesake?.source === 'file' ? namesake.createdAt : now;
    const row = { name: subscription.name, source: 'file' as const, spec: JSON.stringify(subscription), created_at };
    await trx.insertInto('subscriptions').values(row).execute();
  }
}

/** `docker`, else `docker-2`, `docker-3`… */
export function unusedName(wanted: string, taken: ReadonlySet<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
  return name;
}
