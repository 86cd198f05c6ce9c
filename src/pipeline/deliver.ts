// Sends what is due to one destination, oldest first: freeze the body, send, record.

import type { Outcome } from '../channels/channel.js';
import { CHANNELS } from '../channels/channels.js';
import { parseDestination } from '../channels/destination.js';
import type { Db, Row } from '../store/tables.js';
import { withFsync } from '../store/transactions.js';
import { abandoned, type Claim, postponed, settle, succeeded, withClaim } from '../store/work.js';
import { optOutToken } from '../subscriptions/opt-out.js';
import { pause } from '../support/abort.js';
import { OutageError } from '../support/errors.js';
import { reasonOf } from '../support/reasons.js';
import { SECOND } from '../support/units.js';
import { retryingOutages, type Service } from './service.js';
import { due, dueAndUntried } from './sweep.js';

type Delivery = Row<'deliveries'>;

/** A rate limit this short is waited out in place, which keeps the messages in order. */
const SHORT_WAIT = 10 * SECOND;
const SHORT_WAITS = 3;

export async function deliver(service: Service, destination: string): Promise<void> {
  const { db, now, stopping } = service;
  while (!stopping.aborted) {
    // By when they fell due, so that one that keeps failing goes to the back of the line.
    const next = await db
      .selectFrom('deliveries')
      .select('id')
      .where('destination', '=', destination)
      .where(service.singlePass ? dueAndUntried(now()) : due(now()))
      .orderBy('next_try_at')
      .orderBy('id')
      .limit(1)
      .executeTakeFirst();
    if (!next) return;
    const outcome = await withClaim(service, 'deliveries', next.id, (claim) => attempt(service, claim));
    // After a failure the sweep comes back for the rest.
    if (!outcome || outcome.result === 'retry') return;
  }
}

async function attempt(service: Service, claim: Claim): Promise<Outcome> {
  const { db, log, now } = service;
  const delivery = await db.selectFrom('deliveries').selectAll().where('id', '=', claim.id).executeTakeFirstOrThrow();
  const outcome = await send(service, claim, delivery);
  await retryingOutages(service, () => withFsync(db, (trx) => record(trx, claim, delivery, outcome, now())));

  const { destination, kind } = delivery;
  if (outcome.result === 'sent') log.info({ destination, kind }, 'Sent');
  else if (outcome.result === 'retry')
    log.warn({ destination, reason: outcome.reason }, 'Could not send; will try again');
  else log.error({ destination, reason: outcome.reason }, 'Refused; fix the cause, then run provider-watch retry');
  return outcome;
}

async function send(service: Service, claim: Claim, delivery: Delivery): Promise<Outcome> {
  const { db, now, stopping } = service;
  const { channel: name, target } = parseDestination(delivery.destination);
  const channel = await service.channels.open(name);
  const framing = { now: now(), unsubscribeUrl: await unsubscribeUrl(service, delivery) };
  let body = delivery.body;
  try {
    body ??= channel.compose(JSON.parse(delivery.message), framing);
  } catch (error) {
    return { result: 'refused', reason: `The message could not be composed: ${reasonOf(error)}` };
  }
  // From here on it may have arrived, should this process die before it can record the outcome.
  const { numUpdatedRows } = await withFsync(db, (trx) =>
    trx
      .updateTable('deliveries')
      .set({ body, uncertain_since: delivery.uncertain_since ?? now() })
      .where('id', '=', delivery.id)
      .where('claimed_by', '=', claim.token)
      .executeTakeFirst(),
  );
  if (numUpdatedRows === 0n) return { result: 'retry', reason: 'It was cancelled or taken over', uncertain: false };

  for (let waits = 0; ; waits++) {
    const outcome = await channel.send(target, body, {
      deliveryId: delivery.uid,
      uncertainSince: delivery.uncertain_since,
    });
    const limited = outcome.result === 'retry' && !outcome.uncertain ? outcome.afterMs : undefined;
    if (limited === undefined || limited > SHORT_WAIT || waits === SHORT_WAITS) return outcome;
    if (!(await pause(Math.max(limited, SECOND), stopping))) return outcome;
  }
}

async function unsubscribeUrl({ db, config }: Service, { destination, kind }: Delivery): Promise<string | null> {
  const { publicUrl } = config.web;
  if (!publicUrl || kind === 'notice' || !CHANNELS[parseDestination(destination).channel].hasUnsubscribeLink)
    return null;
  return `${publicUrl}/unsubscribe/${await optOutToken(db, destination)}`;
}

async function record(trx: Db, claim: Claim, delivery: Delivery, outcome: Outcome, now: number): Promise<void> {
  const update = trx.updateTable('deliveries').where('id', '=', delivery.id);
  if (outcome.result === 'sent') {
    // Even if the claim has lapsed: that it was sent is true, and stops anyone from sending it again.
    await update.set({ ...succeeded(now), claimed_by: null, state: 'sent', sent_at: now, body: null }).execute();
    return;
  }
  const retrying = outcome.result === 'retry';
  const failure = new OutageError(outcome.reason, { retryAfterMs: retrying ? outcome.afterMs : undefined });
  const ending = retrying ? postponed(delivery, failure, now) : abandoned(delivery, failure, now);
  if (!(await settle(trx, claim, ending))) return;
  if (!retrying) await update.set({ state: 'refused' }).execute();
  if (!retrying || !outcome.uncertain) await update.set({ uncertain_since: delivery.uncertain_since }).execute();
  if (!retrying || outcome.afterMs === undefined) return;
  // A rate limit holds for the destination, not for the one message.
  await trx
    .updateTable('deliveries')
    .set({ next_try_at: ending.next_try_at })
    .where('destination', '=', delivery.destination)
    .where('next_try_at', '<', ending.next_try_at ?? now)
    .where('claimed_by', 'is', null)
    .execute();
}
