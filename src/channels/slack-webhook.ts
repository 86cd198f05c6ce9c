import { slackMessage } from '../render/slack.js';
import type { Channel, Outcome } from './channel.js';
import { errorOf, type Failure, quoted, refused } from './failure.js';
import { AS_WRITTEN, networkFailure, proxiedFetch, rateLimited, serverFailure } from './slack-http.js';

export function slackWebhookChannel(webhooks: Record<string, string>, timeoutMs: number): Channel {
  const fetch = proxiedFetch();

  function urlOf(name: string): URL | Failure {
    const address = Object.hasOwn(webhooks, name) ? webhooks[name] : undefined;
    if (!address) return refused(`Set slack.webhooks.${name} in the config to send to this webhook.`);
    const usable = /^https?:\/\//i.test(address) && URL.canParse(address);
    return usable ? new URL(address) : refused(`slack.webhooks.${name} in the config is not an http(s) URL.`);
  }

  async function send(name: string, body: string): Promise<Outcome> {
    const url = urlOf(name);
    if (!(url instanceof URL)) return url;
    const secrets = [url.href, url.pathname.slice(1), url.pathname.split('/').at(-1)];
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
        redirect: 'manual',
        signal: AbortSignal.timeout(timeoutMs),
      });
      // The status has told the outcome, even if the connection now drops.
      const answer = await response.text().catch(() => '');
      if (response.ok) return { result: 'sent' };
      if (response.status === 429) return rateLimited(Number(response.headers.get('retry-after')));
      if (response.status >= 500) return serverFailure(response.status);
      const said = `HTTP ${response.status} ${quoted(answer, secrets)}`.trim();
      return refused(`Slack refused the message (${said}). Check slack.webhooks.${name} and its channel.`);
    } catch (error) {
      return networkFailure(error, secrets);
    }
  }

  return {
    compose(message, { now }) {
      const { text, blocks } = slackMessage(message, now);
      return JSON.stringify({ text, blocks, ...AS_WRITTEN });
    },
    send,
    async verify(name) {
      const url = urlOf(name);
      if (!(url instanceof URL)) throw errorOf(url);
      return `set to a URL on ${url.host}; only sending can test a webhook`;
    },
  };
}
