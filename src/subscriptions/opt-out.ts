// One-click unsubscribe. The link names an address and is signed, so it needs no login and no stored state.

import { createHmac, timingSafeEqual } from 'node:crypto';
import { addOptOut } from '../store/opt-outs.js';
import { beginSubscriptionChange, readSetting } from '../store/settings.js';
import type { Db } from '../store/tables.js';
import { withFsync } from '../store/transactions.js';

export async function optOutToken(db: Db, destination: string): Promise<string> {
  const signature = createHmac('sha256', await readSetting(db, 'signing-key')).update(`opt-out ${destination}`);
  return `${Buffer.from(destination).toString('base64url')}.${signature.digest('base64url')}`;
}

/** The destination that a genuine token names; null for any other text. */
export async function destinationOfToken(db: Db, token: string): Promise<string | null> {
  const destination = Buffer.from(token.split('.')[0] ?? '', 'base64url').toString();
  const [given, genuine] = [Buffer.from(token), Buffer.from(await optOutToken(db, destination))];
  return given.length === genuine.length && timingSafeEqual(given, genuine) ? destination : null;
}

/** Stops every subscription's mail to the address, those in the config file too. */
export async function optOut(db: Db, destination: string, now: number): Promise<void> {
  await withFsync(db, async (trx) => {
    await beginSubscriptionChange(trx);
    await addOptOut(trx, destination, now);
  });
}
