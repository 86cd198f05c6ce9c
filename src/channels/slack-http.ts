// What the bot and the webhook share.
import { EnvHttpProxyAgent, fetch, type RequestInit, type Response } from 'undici';
import { messageOf } from '../support/errors.js';
import { type Failure, neverConnected, quoted } from './failure.js';

/** Slack is to neither preview the links of a message nor read markup in its notification text. */
export const AS_WRITTEN = { unfurl_links: false, unfurl_media: false, mrkdwn: false };

/** A `fetch` that honours `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
export function proxiedFetch(): (url: string | URL, init: RequestInit) => Promise<Response> {
  let dispatcher: EnvHttpProxyAgent | undefined;
  return async (url, init) => {
    dispatcher ??= new EnvHttpProxyAgent();
    return fetch(url, { ...init, dispatcher });
  };
}

export function rateLimited(retryAfterSeconds: number): Failure {
  const afterMs = Math.max(1, retryAfterSeconds || 0) * 1000;
  return { result: 'retry', reason: 'Slack is limiting the rate of messages', uncertain: false, afterMs };
}

export function serverFailure(status: number): Failure {
  return { result: 'retry', reason: `Slack answered HTTP ${status}`, uncertain: true };
}

export function networkFailure(error: unknown, secrets: (string | undefined)[]): Failure {
  // `fetch` wraps the telling error in "fetch failed".
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const reason = `No answer from Slack: ${quoted(messageOf(cause), secrets)}`;
  return { result: 'retry', reason, uncertain: !neverConnected(cause) };
}
