import { IMMEDIATE } from '../alerts/schedule.js';
import type { Subscription } from '../alerts/subscription.js';
import { counted } from '../support/words.js';

/** The settings that differ from the defaults, as short phrases. */
export function describeSettings(subscription: Subscription): string[] {
  const { digest, timezone, minSeverity, prereleases, pins, ranges, modules, exclude, pypiOwners, ignore } =
    subscription;
  return [
    digest === IMMEDIATE ? IMMEDIATE : `${digest} (${timezone})`,
    minSeverity !== 'info' && `${minSeverity} or worse`,
    prereleases && 'with prereleases',
    ...Object.entries(pins).map(([name, version]) => `${name} pinned at ${version}`),
    ...Object.entries(ranges).map(([name, range]) => `${name} in ${range}`),
    modules.length > 0 && `modules ${modules.join(' ')}`,
    exclude.length > 0 && `without ${exclude.join(' ')}`,
    pypiOwners.length > 0 && `PyPI owners ${pypiOwners.join(' ')}`,
    ignore.length > 0 && counted(ignore.length, 'ignore rule'),
  ].filter((phrase) => phrase !== false);
}
