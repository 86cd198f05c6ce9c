// An alias is the provider's own word that one resource continues another, and it carries the state over.
import type { Declaration } from '../../../sdk/model.js';
import type { Sdk } from '../../../sdk/sdk.js';
import { groupBy } from '../../../support/collections.js';
import { ifReadable } from '../../../syntax/unreadable.js';
import type { Catalogue, Entry } from './catalogue.js';
import type { Reloader } from './lookalikes.js';
import { only } from './only.js';
import { ownTokenIn } from './shortcuts/tokens.js';

/** `storage/v20230101` or `apps/v1beta2`. */
const DATED_OR_PREVIEW = /\/v(?:\d{8}|\d+(?:alpha|beta))[^/]*$/;

/** Gives the token of a resource that was removed. Null where its code does not show one. */
export function tokenFinder(
  sdk: Sdk,
  changed: ReadonlySet<string>,
  reload: Reloader,
): (old: Declaration) => string | null {
  const compiled = new Map([...changed].map((path) => [sdk.reader.declaredIn(path), path]));
  return (old) => {
    const code = sdk.tree.read(compiled.get(old.file) ?? old.file);
    return (code && ownTokenIn(code, old)) ?? ifReadable(() => reload(old).behaviour())?.token ?? null;
  };
}

/** Gives the search for the resource that has a removed resource's token, as an alias or as its own. */
export function heirFinder(
  removed: Declaration[],
  catalogue: Catalogue,
  changed: ReadonlySet<string>,
): (token: string | null) => Entry | undefined {
  const names = new Set(removed.map(({ name }) => name));
  // An alias can be older than the removal, in a file that has not changed. It is then looked for under the same name.
  const namesakes = [...names].flatMap((name) => catalogue.called(name));
  const candidates = new Set([...catalogue.withTokensOf(names, changed), ...namesakes]);
  const claims = [...candidates].flatMap((heir) =>
    [...new Set([heir.token, ...heir.aliases])].map((token) => ({ token, heir })),
  );
  const byToken = groupBy(claims, ({ token }) => token);
  return (token) => (token === null ? undefined : foremost((byToken.get(token) ?? []).map(({ heir }) => heir)));
}

/** The versions of one API have aliases for each other. Programs should move to the one that is no preview. */
function foremost(heirs: Entry[]): Entry | undefined {
  const current = heirs.filter(({ isDeprecated }) => !isDeprecated);
  return only(heirs) ?? only(current) ?? only(current.filter(({ module }) => !DATED_OR_PREVIEW.test(module)));
}

/** Nothing where the code does not show both tokens. */
export function fateOfState(token: string | null, successor: Entry): string | undefined {
  if (token === null || successor.token === null) return undefined;
  if (token === successor.token) return 'with the same token, which keeps the state';
  return successor.aliases.includes(token) ? 'with an alias that keeps the state' : 'with no alias to keep the state';
}
