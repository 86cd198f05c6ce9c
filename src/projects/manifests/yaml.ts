import { parseAllDocuments } from 'yaml';

/** A program may refer to one anchor from each of its resources, and the parser's own limit is 100. */
const MAX_ALIASES = 10_000;

/** Every scalar is a string, so that the version `6.10` stays as written. pnpm may put a document of its own first. */
export function parseLastYamlDocument(text: string): unknown {
  const document = parseAllDocuments(text, {
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    logLevel: 'silent',
  }).at(-1);
  if (document?.errors[0]) throw document.errors[0];
  return document?.toJS({ maxAliasCount: MAX_ALIASES }) ?? {};
}
