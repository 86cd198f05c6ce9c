import { parseDestination } from '../channels/destination.js';
import { InputError } from '../support/errors.js';
import type { Config } from './schema.js';

/** The config key without which a destination cannot be reached, if one is missing. */
export function missingKeyFor(destination: string, { slack, email }: Config): string | null {
  const { channel, target } = parseDestination(destination);
  if (channel === 'slack' && !slack.token) return 'slack.token';
  if (channel === 'slack-webhook' && !Object.hasOwn(slack.webhooks, target)) return `slack.webhooks.${target}`;
  if (channel === 'email' && !email.smtpUrl) return 'email.smtpUrl';
  return channel === 'email' && !email.from ? 'email.from' : null;
}

export function destinationsOf({ subscriptions, operator }: Config): string[] {
  return [...new Set([...subscriptions.flatMap(({ to }) => to), ...(operator ? [operator] : [])])];
}

/** Commands that only list things work without credentials; those that send do not. */
export function requireChannels(file: string | null, config: Config): void {
  for (const destination of destinationsOf(config)) {
    const key = missingKeyFor(destination, config);
    if (key) throw new InputError(`${file}: ${destination} needs ${key}. Set it, or remove the destination.`);
  }
}

/** Every value that must not reach a log. */
export function secretsOf({ databaseUrl, redisUrl, web, registries, slack, email }: Config): string[] {
  const passwords = [databaseUrl, redisUrl, registries.npm.url, registries.pypi.url, email.smtpUrl].flatMap((url) => {
    const password = url ? new URL(url).password : '';
    // A password such as "postgres" also occurs in harmless places, so it is hidden only where it is one.
    return password ? [`:${password}@`] : [];
  });
  const whole = [web.password, slack.token, slack.signingSecret, ...Object.values(slack.webhooks)];
  return [...passwords, ...whole.filter((secret): secret is string => secret !== undefined && secret.length >= 8)];
}
