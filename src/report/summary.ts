import type { Finding, Site } from './report.js';
import { RULES } from './rules.js';

/** `s3.Bucket.tags`: a site's owner and property, as a user would name them. */
export function symbolOf({ module, owner, property }: Site): string {
  return [module.replaceAll('/', '.'), owner, property].filter(Boolean).join('.');
}

/** The one-line summary of an API finding. Called again when a filter has dropped some of its sites. */
export function summarize({ rule, before, after, sites }: Omit<Finding, 'summary'>): string {
  const change = before !== null && after !== null ? `${before} → ${after} on ` : '';
  return `${RULES[rule].title}: ${change}${sites.slice(0, 3).map(symbolOf).join(', ')}`;
}
