import { randomUUID } from 'node:crypto';
import type { Message } from '../alerts/message.js';
import type { Db } from './tables.js';

export interface NewDelivery {
  destination: string;
  message: Message;
  uid?: string;
  discoveredAt?: number;
}

export async function addDelivery(
  db: Db,
  { destination, message, uid, discoveredAt }: NewDelivery,
  now: number,
): Promise<number> {
  const { id } = await db
    .insertInto('deliveries')
    .values({
      uid: uid ?? randomUUID(),
      destination,
      kind: message.kind === 'digest' || message.kind === 'notice' ? message.kind : 'alert',
      message: JSON.stringify(message),
      state: 'waiting',
      discovered_at: discoveredAt ?? null,
      created_at: now,
      next_try_at: now,
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}

export async function findDigest(db: Db, uid: string): Promise<Extract<Message, { kind: 'digest' }> | null> {
  if (!/^[\da-f-]{36}$/.test(uid)) return null;
  const row = await db
    .selectFrom('deliveries')
    .select('message')
    .where('uid', '=', uid)
    .where('kind', '=', 'digest')
    .executeTakeFirst();
  return row ? JSON.parse(row.message) : null;
}
