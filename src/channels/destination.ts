import { InputError } from '../support/errors.js';

export type ChannelName = 'slack' | 'slack-webhook' | 'email' | 'console';

/** Where messages go. `target` is a Slack channel, a webhook's name in the config, an address, or empty. */
export interface Destination {
  channel: ChannelName;
  target: string;
}

// One mailbox only: mail libraries read anything richer as a list of recipients.
const MAILBOX = /^[\w.!#$%&'*+/=?^`{|}~-]+@[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/i;
const SLACK_ID = /^[CGDUW][A-Z0-9]{2,}$/;
const SLACK_NAME = /^#?[\p{L}\p{N}_.-]+$/u;

const FORMS = 'Write slack:CHANNEL, slack-webhook:NAME, email:ADDRESS or console.';

/** Spellings of one destination parse alike, since alerts are unique per destination. */
export function parseDestination(text: string): Destination {
  const [, prefix = '', target = ''] = /^([^:]*):?(.*)$/s.exec(text) ?? [];
  const [channel, name] = [prefix.trim().toLowerCase(), target.trim()];
  if (channel === 'console' && !name) return { channel, target: '' };
  if (channel === 'email' && MAILBOX.test(name)) return { channel, target: name.toLowerCase() };
  if (channel === 'slack' && SLACK_ID.test(name)) return { channel, target: name };
  // Slack's names are in lower case, and the # is optional. With it, a name is never taken for an id.
  if (channel === 'slack' && SLACK_NAME.test(name)) return { channel, target: name.replace(/^#?/, '#').toLowerCase() };
  if (channel === 'slack-webhook' && /^[\w.-]+$/.test(name)) return { channel, target: name };
  // A webhook's URL is a secret, so it is not repeated in the error.
  if (text.includes('://')) {
    throw new InputError('A URL is not a destination. Name it under slack.webhooks, then write slack-webhook:NAME.');
  }
  throw new InputError(`${JSON.stringify(text)} is not a destination. ${FORMS}`);
}

export function destinationId({ channel, target }: Destination): string {
  return channel === 'console' ? channel : `${channel}:${target}`;
}
