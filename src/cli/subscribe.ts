import { basename, dirname, resolve } from 'node:path';
import { keyAppliesTo, type Subscription } from '../alerts/subscription.js';
import { missingKeyFor } from '../config/requirements.js';
import type { Config } from '../config/schema.js';
import { canonicalSpec } from '../config/subscription.js';
import { type PackageRef, packageId } from '../ecosystems/package.js';
import { providersInFile } from '../projects/inventory/named-file.js';
import { createRegistries } from '../registries/registries.js';
import type { Registries } from '../registries/registry.js';
import type { Db } from '../store/tables.js';
import { describeSettings } from '../subscriptions/describe.js';
import { parseSubscription, suggestedName } from '../subscriptions/draft.js';
import { listSubscriptions, saveSubscription, unusedName } from '../subscriptions/subscriptions.js';
import { requirePackage } from '../subscriptions/verify.js';
import { InputError, messageOf } from '../support/errors.js';
import { printError, printLine, withProgress } from './terminal.js';
import { type CommonOptions, withStore } from './with-store.js';

interface SubscribeOptions extends CommonOptions {
  name?: string;
  from?: string;
  pin?: string[];
  range?: string[];
}

const FLAGS: Record<string, string> = { packages: 'PACKAGE', pins: '--pin', ranges: '--range' };

const flagOf = (key: string) => FLAGS[key] ?? `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

export function subscribe(operands: string[], options: SubscribeOptions): Promise<void> {
  const { config: _, name, from, pin = [], range = [], ...simple } = options;
  const named = operands
    .flatMap((operand) => operand.split(','))
    .filter(Boolean)
    .map(canonicalSpec);
  if (named.length === 0 && !from)
    throw new InputError('Name a package, or give --from FILE. See provider-watch subscribe --help.');

  return withStore(options, async (db, config) => {
    const registries = createRegistries(config.registries);
    const imported = from ? await importFrom(from, registries) : [];
    const packages = [...new Set([...named, ...imported.map(({ ref }) => packageId(ref))])];
    const pins = byPackage('--pin', pin, packages);
    for (const { ref, pin: version } of imported) {
      if (version && !Object.keys(pins).some((key) => keyAppliesTo(key, ref, config.twins)))
        pins[packageId(ref)] = version;
    }
    const draft = parseSubscription(
      {
        ...simple,
        name: name ?? (from ? basename(dirname(resolve(from))).slice(0, 60) || 'project' : suggestedName(packages)),
        packages,
        pins,
        ranges: byPackage('--range', range, packages),
      },
      config.twins,
      flagOf,
    );
    await withProgress('Looking up the packages', () =>
      Promise.all(named.map((spec) => requirePackage(registries, spec))),
    );

    const subscription = name ? draft : { ...draft, name: await freeName(db, config, draft, from !== undefined) };
    const result = await saveSubscription(db, subscription, 'command', config.subscriptions);
    const { to } = subscription;
    printLine(
      `${result === 'added' ? 'Added' : 'Replaced'} "${subscription.name}": ${packages.join(', ')} → ${to.join(', ')}`,
    );
    printLine(`  ${describeSettings(subscription).join(', ')}`);
    for (const destination of to) {
      const key = missingKeyFor(destination, config);
      if (key) printError(`${destination} needs ${key} in the config. Until then its messages are kept, not sent.`);
    }
  });
}

/** Each provider of a project that its registry has, with its pin. */
async function importFrom(file: string, registries: Registries): Promise<{ ref: PackageRef; pin: string | null }[]> {
  const found = [];
  for (const { ref, current: pin } of providersInFile(file).filter(({ folder }) => !folder)) {
    try {
      await withProgress(`Looking up ${ref.name}`, () => requirePackage(registries, packageId(ref)));
      found.push({ ref, pin });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      printError(`Left out ${ref.name}. ${messageOf(error)}`);
    }
  }
  if (found.length === 0) throw new InputError(`${file} names no Pulumi provider that can be watched.`);
  return found;
}

/** `docker=4.5.5`, `docker==4.5.5` or `npm:@pulumi/docker@4.5.5`; or just `4.5.5` where there is one package. */
function byPackage(flag: string, entries: string[], packages: string[]): Record<string, string> {
  return Object.fromEntries(
    entries.map((entry) => {
      const [, name = packages.length === 1 ? packages[0] : undefined, value = ''] =
        /^(?:([^<>=~]+?)(?:==?|(?<!:)@))?(.*)$/.exec(entry) ?? [];
      if (!name) throw new InputError(`${flag} ${entry}: say which package, as in ${flag} ${packages[0]}=${entry}.`);
      return [canonicalSpec(name), value];
    }),
  );
}

/**
 * The name of the subscription that the same command made earlier, which is then replaced, or else an unused name. With
 * `--from`, it is the same command even if the project's packages have changed.
 */
async function freeName(db: Db, config: Config, draft: Subscription, ofProject: boolean): Promise<string> {
  const existing = await listSubscriptions(db, config.subscriptions);
  const sameList = (a: string[], b: string[]) => `${a.toSorted()}` === `${b.toSorted()}`;
  const same = existing.find(
    ({ source, name, packages, to }) =>
      source === 'command' &&
      sameList(to, draft.to) &&
      (sameList(packages, draft.packages) || (ofProject && name === draft.name)),
  );
  return same?.name ?? unusedName(draft.name, new Set(existing.map(({ name }) => name)));
}
