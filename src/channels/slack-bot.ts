import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  WebClient,
} from '@slack/web-api';
import { type SlackMessage, type SlackPost, slackMessage } from '../render/slack.js';
import { messageOf } from '../support/errors.js';
import type { Attempt, Channel, ChannelSettings, Outcome } from './channel.js';
import { errorOf, type Failure, quoted, refused } from './failure.js';
import { AS_WRITTEN, networkFailure, proxiedFetch, rateLimited, serverFailure } from './slack-http.js';

const NO_TOKEN = refused('Set slack.token in the config to send to Slack channels.');
const EVENT_TYPE = 'provider_watch_delivery';
/** Our clock and Slack's may differ. */
const CLOCK_SKEW_MS = 5 * 60_000;
const HISTORY_PAGES = 5;

const TEMPORARY = /^(rate_?limited|service_unavailable|request_timeout|org_login_required|team_added_to_org)$/;
const MAY_HAVE_POSTED = /^(internal_error|fatal_error)$/;
const REMEDIES: [error: RegExp, remedy: string][] = [
  [/^(channel_not_found|not_in_channel)$/, 'Check the channel, and invite the app to it.'],
  [/^is_archived$/, 'Unarchive the channel, or send to another.'],
  [/^(restricted_action|ekm_access_denied)/, 'Ask a workspace admin to let the app post there.'],
  [/^missing_scope$/, 'Give the app the chat:write scope, reinstall it and update slack.token.'],
  [/^(invalid_auth|not_authed|token_|account_inactive)/, 'Check slack.token.'],
];

// The library would print to the console; every failure is reported through an Outcome instead.
const ignore = () => {};
const SILENT: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

interface Parent {
  channel: string;
  ts: string | undefined;
  replies: number;
}

export function slackBotChannel({ token, apiUrl }: ChannelSettings['slack'], timeoutMs: number): Channel {
  const fetch = proxiedFetch();
  const client = new WebClient(token, {
    slackApiUrl: apiUrl,
    // Only file uploads have a body that is not a string.
    fetch: (url, init) => fetch(url, { ...init, body: String(init?.body) }),
    // The library's own retries can post twice, and the pipeline has to know of every attempt.
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: timeoutMs,
    logger: SILENT,
  });
  /** A message can be posted to a channel's name, but its history needs the id, which each post reveals. */
  const channelIds = new Map<string, string>();

  function post(channel: string, { text, blocks }: SlackPost, deliveryId: string, threadTs?: string) {
    const metadata = { event_type: EVENT_TYPE, event_payload: { delivery_id: deliveryId } };
    return client.chat.postMessage({ channel, text, blocks, metadata, thread_ts: threadTs, ...AS_WRITTEN });
  }

  /** Null also where the history cannot be read: a repeated message is better than a lost one. */
  async function findParent(target: string, { deliveryId, uncertainSince }: Attempt): Promise<Parent | null> {
    if (uncertainSince === null) return null;
    const channel = channelIds.get(target) ?? target;
    const oldest = String(Math.floor((uncertainSince - CLOCK_SKEW_MS) / 1000));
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

  async function send(target: string, body: string, attempt: Attempt): Promise<Outcome> {
    if (!token) return NO_TOKEN;
    let parent: Parent | null = null;
    try {
      const message: SlackMessage = JSON.parse(body);
      parent = (await findParent(target, attempt)) ?? (await postParent(target, message, attempt.deliveryId));
      const replies = parent.ts ? (message.thread ?? []).slice(parent.replies) : [];
      for (const reply of replies) await post(parent.channel, reply, attempt.deliveryId, parent.ts);
    } catch (error) {
      // The parent counts and points to whatever its thread holds, so a lost reply is no reason to post it again.
      if (!parent) return failureOf(error, token);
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
        return quoted(`signed in as ${user ?? 'a bot'}${team ? ` in ${team}` : ''}`, [token]);
      } catch (error) {
        throw errorOf(failureOf(error, token));
      }
    },
  };
}

function deliveryIdIn(payload: unknown): unknown {
  return typeof payload === 'object' && payload !== null && 'delivery_id' in payload ? payload.delivery_id : null;
}

function failureOf(error: unknown, token: string): Failure {
  if (error instanceof WebAPIRateLimitedError) return rateLimited(error.retryAfter);
  if (error instanceof WebAPIRequestError) return networkFailure(error.original, [token]);
  if (error instanceof WebAPIHTTPError) {
    const { statusCode } = error;
    if (statusCode >= 500 || statusCode === 408) return serverFailure(statusCode);
    return refused(`Slack answered HTTP ${statusCode}. Check slack.apiUrl and any proxy.`);
  }
  // A 429 without Retry-After arrives as a plain Error.
  if (!(error instanceof WebAPIPlatformError)) {
    return {
      result: 'retry',
      reason: `Could not post to Slack: ${quoted(messageOf(error), [token])}`,
      uncertain: false,
    };
  }
  // Where the answer was not JSON, such as a gateway's page, `error` holds all of it.
  const code = quoted(String(error.data.error), [token]);
  if (!/^[a-z_]+$/.test(code)) return { result: 'retry', reason: 'Slack gave an unreadable answer', uncertain: true };
  if (TEMPORARY.test(code) || MAY_HAVE_POSTED.test(code)) {
    return { result: 'retry', reason: `Slack answered ${code}`, uncertain: MAY_HAVE_POSTED.test(code) };
  }
  const [, remedy = ''] = REMEDIES.find(([pattern]) => pattern.test(code)) ?? [];
  return refused(`Slack answered ${code}. ${remedy}`.trim());
}
