// The index's root names every project, 700,000 on PyPI, so it is parsed as it arrives and only matches are kept.
import { JSONParser } from '@streamparser/json';
import { Parser } from 'htmlparser2';
import { normalizeName } from '../../ecosystems/package.js';
import { matchesPattern } from '../../ecosystems/spec.js';
import { OutageError } from '../../support/errors.js';
import type { Fetched } from '../../support/http/fetcher.js';
import { unexpectedReply } from '../documents.js';
import { isJson } from './project-page.js';

type Visit = (name: string) => void;

const PROJECT_NAME = /^[a-z0-9][a-z0-9-]*$/;

export async function matchingProjects(pattern: string, reply: Fetched): Promise<string[]> {
  const found = new Set<string>();
  const isIndex = await (isJson(reply) ? scanJson : scanHtml)(reply, (spelled) => {
    const name = normalizeName('pypi', spelled);
    // The copy lets go of the chunk that the name was sliced from.
    if (matchesPattern(pattern, name) && PROJECT_NAME.test(name)) found.add(structuredClone(name));
  });
  if (!isIndex) throw unexpectedReply(reply, 'a list of projects');
  return [...found].sort();
}

async function scanJson({ body }: Fetched, visit: Visit): Promise<boolean> {
  const parser = new JSONParser({ paths: ['$.projects.*', '$.meta'], keepStack: false });
  let isIndex = false;
  parser.onValue = ({ value }) => {
    isIndex = true;
    if (value && typeof value === 'object' && 'name' in value && typeof value.name === 'string') visit(value.name);
  };
  try {
    for await (const chunk of body) parser.write(chunk);
  } catch (error) {
    if (error instanceof OutageError) throw error;
    return false;
  }
  return isIndex && parser.isEnded;
}

/** A project's link is told from a login page's by being a folder that is named as its text is. */
async function scanHtml({ body }: Fetched, visit: Visit): Promise<boolean> {
  let isIndex = false;
  let [href, text] = ['', ''];
  const parser = new Parser({
    onopentag(_tag, attributes) {
      [href, text] = [attributes.href ?? '', ''];
      if (attributes.name === 'pypi:repository-version') isIndex = true;
    },
    ontext(piece) {
      text += piece;
    },
    onclosetag(tag) {
      if (tag === 'title' && /simple (\w+ )?(index|list)/i.test(text)) isIndex = true;
      if (tag !== 'a') return;
      const name = normalizeName('pypi', text.trim().replace(/\/$/, ''));
      const folder = normalizeName(
        'pypi',
        href
          .replace(/\/(index\.html)?$/, '')
          .split('/')
          .at(-1) ?? '',
      );
      if (name !== folder) return;
      if (/\/(index\.html)?$/.test(href)) isIndex = true;
      visit(name);
    },
  });
  // Names are ASCII, so a character split between chunks does not matter.
  for await (const chunk of body) parser.write(chunk.toString('latin1'));
  parser.end();
  return isIndex;
}
