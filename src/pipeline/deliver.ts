// Sends what is due to one destination, oldest first: freeze the body, send, record.

import type { SendOutcome } from '../channels/channel.js';
import { CHANNELS } from '../channels/channels.js';
import { parseDestination } from '../channels/destination.js';
import {
  type Delivery,
  loadDelivery,
  markRefused,
  markSending,
  markSent,
  messageToDeliver,
  nextDelivery,
  postponeDelivery,
} from '../store/deliveries.js';
import type { Db } from '../store/tables.js';
import { withFsync } from '../store/transactions.js';
import { type Claim, withClaim } from '../store/work.js';
import { optOutToken } from '../subscriptions/opt-out.js';
import { pause } from '../support/abort.js';
import { OutageError } from '../support/errors.js';
import { reasonOf } from '../support/reasons.js';
import { SECOND } from '../support/units.js';
import { retryingOutages, type Service } from './service.js';

/** A rate limit this short is waited out in place, which keeps the messages in order. */
const SHORT_WAIT = 10 * SECOND;
const SHORT_WAITS = 3;

export async function deliver(service: Service, destination: string): Promise<void> {
  const { db, now, stopping } = service;
  while (!stopping.aborted) {
    const id = await nextDelivery(db, destination, { by: now(), untriedOnly: service.singlePass });
    if (id === undefined) return;
    const outcome = await withClaim(service, 'deliveries', id, (claim) => attempt(service, claim));
    // After a failure the sweep comes back for the rest.
    if (!outcome || outcome.result === 'retry') return;
  }
}

async function attempt(service: Service, claim: Claim): Promise<SendOutcome> {
  const { db, log, now } = service;
  const delivery = await loadDelivery(db, claim.id);
  const outcome = await send(service, claim, delivery);
  await retryingOutages(service, () => withFsync(db, (trx) => record(trx, claim, delivery, outcome, now())));

  const { destination, kind } = delivery;
  if (outcome.result === 'sent') log.info({ destination, kind }, 'Sent');
  else if (outcome.result === 'retry')
    log.warn({ destination, reason: outcome.reason }, 'Could not send; will try again');
  else log.error({ destination, reason: outcome.reason }, 'Refused; fix the cause, then run provider-watch retry');
  return outcome;
}

async function send(service: Service, claim: Claim, delivery: Delivery): Promise<SendOutcome> {
  const { db, now, stopping } = service;
  const { channel: name, target } = parseDestination(delivery.destination);
  const channel = await service.channels.open(name);
  const framing = { now: now(), unsubscribeUrl: await unsubscribeUrl(service, delivery) };
  let body: string;
  try {
    body = delivery.body ?? channel.compose(messageToDeliver(delivery), framing);
  } catch (error) {
    return { result: 'refused', reason: `The message could not be composed: ${reasonOf(error)}` };
  }
  const stillOurs = await withFsync(db, (trx) => markSending(trx, claim, delivery, body, now()));
  if (!stillOurs) return { result: 'retry', reason: 'It was cancelled or taken over', uncertain: false };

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

async function record(trx: Db, claim: Claim, delivery: Delivery, outcome: SendOutcome, now: number): Promise<void> {
  if (outcome.result === 'sent') return markSent(trx, delivery, now);
  if (outcome.result === 'refused') return markRefused(trx, claim, delivery, new OutageError(outcome.reason), now);
  const { reason, afterMs, uncertain } = outcome;
  const failure = new OutageError(reason, { retryAfterMs: afterMs });
  const rateLimited = afterMs !== undefined;
  return postponeDelivery(trx, claim, delivery, { failure, mayHaveArrived: uncertain, rateLimited }, now);
}
