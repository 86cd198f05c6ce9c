import type { ChannelSettings, Channels } from './channel.js';
import { consoleChannel } from './console.js';
import { emailChannel } from './email.js';
import { slackBotChannel } from './slack-bot.js';
import { slackWebhookChannel } from './slack-webhook.js';

/** `timeoutMs` bounds each wait for the other side. */
export function createChannels({ slack, email }: ChannelSettings, timeoutMs = 15_000): Channels {
  return {
    slack: slackBotChannel(slack, timeoutMs),
    'slack-webhook': slackWebhookChannel(slack.webhooks, timeoutMs),
    email: emailChannel(email, timeoutMs),
    console: consoleChannel(process.stdout),
  };
}
