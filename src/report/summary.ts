import { fail } from 'node:assert';
import { capitalised, counted, formatCount } from '../support/words.js';
import type { Finding, Site } from './report.js';
import { apiRow } from './rules.js';

type Facts = Omit<Finding, 'summary'>;

const MAX_NAMES = 3;
/** Lengths in characters. A list of names stops before it would pass its limit, but always shows the first. */
const MAX_LIST = 100;
const MAX_TEXT = 70;
const MAX_ADVICE = 140;

/** A path that starts in another module than its site's, and so names it: `apps.v1.Deployment.spec`. */
const QUALIFIED = /^(?:[a-z]\w*\.)+(?:get)?[A-Z]/;

/** `s3.Bucket.tags`: a site's owner and property, as a user would name them. The owner may be a path. */
export function symbolOf({ module, owner, ownerKind, property }: Site): string {
  const prefix = QUALIFIED.test(owner ?? '') ? '' : module.replaceAll('/', '.');
  return [prefix, ownerKind === 'config' ? null : owner, property].filter(Boolean).join('.');
}

/** The one-line summary of an API finding. Called again when a filter has dropped some of its sites. */
export function summarize({ rule, severity, count, before, after, sites }: Facts): string {
  const { title, summary } = apiRow(rule) ?? fail(`${rule} is a packaging rule, whose check writes its summary`);
  const names = sites.map(nameOf);
  const noun = nounOf(sites);
  return summary({
    title,
    severity,
    after,
    change: `${clip(before ?? '', MAX_TEXT)} → ${clip(after ?? '', MAX_TEXT)}`,
    noun: capitalised(noun),
    names: listed(names),
    owners: listed(sites.map((site) => symbolOf({ ...site, property: null }))),
    tally: tallied(names, noun),
    total: counted(count, 'property', 'properties'),
    advice: clip(sharedAdvice(sites), MAX_ADVICE),
  });
}

/** What a program writes. A nested type's generated name appears only where no path to it is known. */
function nameOf(site: Site): string {
  const [path] = site.paths;
  return symbolOf(path === undefined ? site : { ...site, owner: path, property: null });
}

function nounOf(sites: Site[]): 'input' | 'output' | 'property' {
  const side = sites[0]?.side;
  return side && sites.every((site) => site.side === side) ? side : 'property';
}

/** `A, B, C and 8 more`. A property that is both an input and an output is named once. */
export function listed(names: string[]): string {
  const distinct = [...new Set(names)];
  const shown = firstFew(distinct);
  const hidden = distinct.length - shown.length;
  return shown.join(', ') + (hidden > 0 ? ` and ${formatCount(hidden)} more` : '');
}

/** `input A`, or `11 inputs (A, B, …)`. */
function tallied(names: string[], noun: string): string {
  const shown = firstFew([...new Set(names)]);
  if (names.length === 1) return `${noun} ${shown[0]}`;
  const amount = counted(names.length, noun, noun === 'property' ? 'properties' : undefined);
  return `${amount} (${[...shown, ...(shown.length < names.length ? ['…'] : [])].join(', ')})`;
}

function firstFew(names: string[]): string[] {
  const shown = names.slice(0, MAX_NAMES).map(shortenPath);
  while (shown.length > 1 && shown.join(', ').length > MAX_LIST) shown.pop();
  return shown;
}

/** A long path keeps its ends, which say whose property it is and which. */
function shortenPath(name: string): string {
  return name.length <= MAX_LIST ? name : `${name.slice(0, MAX_LIST / 2)}…${name.slice(1 - MAX_LIST / 2)}`;
}

/** Only advice that every site shares; the rest stays in the sites' notes. */
function sharedAdvice(sites: Site[]): string {
  const advice = sites[0]?.note;
  return advice && sites.every(({ note }) => note === advice) ? advice : '';
}

function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).trimEnd()}…`;
}
