import { type SlackMessage, type SlackPost, slackMessage } from '../render/slack.js';
import { MINUTE, SECOND } from '../support/units.js';
import type { Attempt, Channel, SendOutcome } from './channel.js';
import { errorOf, refusal, withoutSecrets } from './failure.js';
import { createSlackClient, slackFailure } from './slack-api.js';
import { AS_WRITTEN } from './slack-options.js';

const NO_TOKEN = refusal('Set slack.token in the config to send to Slack channels.');
const EVENT_TYPE = 'provider_watch_delivery';
/** The history is searched from this long before the attempt, since our clock and Slack's may differ. */
const CLOCK_SKEW = 5 * MINUTE;
const HISTORY_PAGES = 5;

/** A message in a channel, as opposed to the replies in its thread. */
interface Parent {
  channel: string;
  /** Slack's id for the message. */
  ts: string | undefined;
  replies: number;
}

export function slackBotChannel({ token, apiUrl }: { token?: string; apiUrl?: string }, timeoutMs: number): Channel {
  const client = createSlackClient(token, apiUrl, timeoutMs);
  /** A message can be posted to a channel's name, but its history needs the id, which each post reveals. */
  const channelIds = new Map<string, string>();

  function post(channel: string, { text, blocks }: SlackPost, deliveryId: string, threadTs?: string) {
    const metadata = { event_type: EVENT_TYPE, event_payload: { delivery_id: deliveryId } };
    return client.chat.postMessage({ channel, text, blocks, metadata, thread_ts: threadTs, ...AS_WRITTEN });
  }

  /**
   * The message that an earlier attempt posted without hearing back. Null if there is none, and also if the history
   * cannot be read: a repeated message is better than a lost one.
   */
  async function findParent(target: string, { deliveryId, uncertainSince }: Attempt): Promise<Parent | null> {
    if (uncertainSince === null) return null;
    const channel = channelIds.get(target) ?? target;
    const oldest = String(Math.floor((uncertainSince - CLOCK_SKEW) / SECOND));
    let cursor: string | undefined;
    for (let pages = 0; pages < HISTORY_PAGES; pages++) {
      const page = await client.conversations
        .history({ channel, oldest, cursor, limit: 200, include_all_metadata: true })
        .catch(() => null);
      const found = page?.messages?.find(({ metadata }) => deliveryIdIn(metadata?.event_payload) === deliveryId);
      if (found) return { channel, ts: found.ts, replies: found.reply_count ?? 0 };
      cursor = page?.response_metadata?.next_cursor;
      if (!cursor) break;
    }
    return null;
  }

  async function postParent(target: string, message: SlackPost, deliveryId: string): Promise<Parent> {
    const { channel = target, ts } = await post(target, message, deliveryId);
    channelIds.set(target, channel);
    return { channel, ts, replies: 0 };
  }

  async function send(target: string, body: string, attempt: Attempt): Promise<SendOutcome> {
    if (!token) return NO_TOKEN;
    let parent: Parent | null = null;
    try {
      const message: SlackMessage = JSON.parse(body);
      parent = (await findParent(target, attempt)) ?? (await postParent(target, message, attempt.deliveryId));
      const replies = parent.ts ? (message.thread ?? []).slice(parent.replies) : [];
      for (const reply of replies) await post(parent.channel, reply, attempt.deliveryId, parent.ts);
    } catch (error) {
      // Once the parent is posted, the delivery counts as sent: the thread only adds detail, and a retry could repeat it.
      if (!parent) return slackFailure(error, token);
    }
    return { result: 'sent' };
  }

  return {
    compose: (message, { now }) => JSON.stringify(slackMessage(message, now)),
    send,
    async verify() {
      if (!token) throw errorOf(NO_TOKEN);
      try {
        const { user, team } = await client.auth.test();
        return withoutSecrets(`signed in as ${user ?? 'a bot'}${team ? ` in ${team}` : ''}`, [token]);
      } catch (error) {
        throw errorOf(slackFailure(error, token));
      }
    },
  };
}

function deliveryIdIn(payload: unknown): unknown {
  return typeof payload === 'object' && payload !== null && 'delivery_id' in payload ? payload.delivery_id : null;
}
