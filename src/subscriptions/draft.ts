// A subscription from what someone typed at a prompt or in Slack.

import type { Subscription } from '../alerts/subscription.js';
import { strayKeys, subscriptionSchema } from '../config/subscription.js';
import type { Twins } from '../ecosystems/ecosystems.js';
import { shortName } from '../ecosystems/package.js';
import { parsePackageSpec } from '../ecosystems/spec.js';
import { InputError } from '../support/errors.js';

/** `nameOf` says what the user calls a key, such as `--min-severity`. */
export function parseSubscription(
  fields: Record<string, unknown>,
  twins: Twins,
  nameOf: (key: string) => string,
): Subscription {
  const { data, error } = subscriptionSchema.safeParse(fields);
  if (!data)
    throw new InputError(error.issues.map(({ path, message }) => `${nameOf(String(path[0]))}: ${message}`).join('\n'));
  const [stray] = strayKeys(data, twins);
  if (stray) throw new InputError(`${nameOf(stray[0])}: ${stray[1]} is not among the packages of this subscription.`);
  return data;
}

/** `docker`, `aws-gcp`, `pulumiverse`: easy to type after `unsubscribe`. */
export function suggestedName(packages: readonly string[]): string {
  const words = packages
    .map(parsePackageSpec)
    .map((spec) => (spec.kind === 'pattern' ? spec.pattern : shortName(spec.refs[0])));
  return (
    [...new Set(words)]
      .slice(0, 3)
      .join('-')
      .replace(/[^a-z0-9]+/g, '-')
      .slice(0, 60)
      .replace(/^-|-$/g, '') || 'all'
  );
}
