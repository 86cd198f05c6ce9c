// A project's page of the Simple API, in JSON (PEP 691) or HTML (PEP 503), read into one shape.

import { unescape as percentDecode } from 'node:querystring';
import { Parser } from 'htmlparser2';
import { z } from 'zod';
import { OutageError } from '../../support/errors.js';
import type { Fetched } from '../../support/http/fetcher.js';
import { displayUrl, webUrl } from '../../support/http/urls.js';
import { decodeText } from '../../support/text-file.js';
import { forEachYielding } from '../../support/yielding.js';
import { parseJson, unexpectedReply } from '../documents.js';

const JsonFile = z.object({
  filename: z.string(),
  url: z.string(),
  hashes: z.record(z.string(), z.unknown()).catch({}),
  'upload-time': z.string().optional().catch(undefined),
  yanked: z.union([z.boolean(), z.string()]).catch(false),
});
export type PageFile = z.infer<typeof JsonFile>;

const optionalText = z.string().optional().catch(undefined);
const JsonPage = z.object({
  meta: z.object({ 'api-version': optionalText, '_last-serial': z.unknown().optional() }).catch({}),
  'project-status': z.object({ status: optionalText, reason: optionalText }).catch({}),
  files: z.array(z.unknown()),
});

export interface ProjectPage {
  files: PageFile[];
  /** What relative links start from. */
  base: URL;
  /** Whether the page is clearly an index's. With no files, this tells an empty project from a login page. */
  isIndexPage: boolean;
  apiVersion?: string | undefined;
  status?: string | undefined;
  reason?: string | undefined;
  serial?: unknown;
}

export function isJson(reply: Fetched): boolean {
  return /json/i.test(reply.header('content-type') ?? '');
}

export async function parseProjectPage(bytes: Buffer, reply: Fetched): Promise<ProjectPage> {
  const page = await (isJson(reply) ? fromJson(bytes, reply) : fromHtml(bytes, reply));
  if (Number.parseInt(page.apiVersion ?? '1', 10) > 1) {
    throw new OutageError(`${displayUrl(reply.url)} speaks a newer Simple API than version 1. Upgrade provider-watch.`);
  }
  return page;
}

async function fromJson(bytes: Buffer, reply: Fetched): Promise<ProjectPage> {
  const page = JsonPage.safeParse(parseJson(bytes)).data;
  if (!page) throw unexpectedReply(reply, 'a list of files');
  const files: PageFile[] = [];
  await forEachYielding(page.files, (value) => {
    const file = JsonFile.safeParse(value).data;
    if (file) files.push(file);
  });
  return {
    files,
    base: reply.url,
    isIndexPage: files.length > 0 || page.files.length === 0,
    apiVersion: page.meta['api-version'],
    serial: page.meta['_last-serial'],
    ...page['project-status'],
  };
}

async function fromHtml(bytes: Buffer, reply: Fetched): Promise<ProjectPage> {
  const html = decodeText(bytes);
  // A reply that ends by closing the connection can be cut unnoticed, and the missing files would look withdrawn.
  const endIsMarked = reply.header('content-length') ?? reply.header('transfer-encoding');
  if (!endIsMarked && /<(html|body)/i.test(html) && !/<\/(html|body)>/i.test(html)) {
    throw unexpectedReply(reply, 'a whole page');
  }
  const files: PageFile[] = [];
  const meta = new Map<string | undefined, string | undefined>();
  let base = reply.url;
  const parser = new Parser({
    onopentag(tag, attributes) {
      if (tag === 'meta') meta.set(attributes.name, attributes.content);
      if (tag === 'base') base = webUrl(attributes.href, reply.url) ?? base;
      if (tag === 'a' && attributes.href) files.push(linkedFile(attributes.href, attributes));
    },
  });
  // In pieces of 1,000 characters, since a page can list tens of thousands of files.
  await forEachYielding(html.match(/[\s\S]{1,1000}/g) ?? [], (piece) => parser.write(piece));
  parser.end();
  const apiVersion = meta.get('pypi:repository-version');
  return {
    files,
    base,
    // Older indexes state no version, but are titled `Links for pulumi-aws`.
    isIndexPage: apiVersion !== undefined || /<(title|h1)>[^<]{0,200}links for /i.test(html),
    apiVersion,
    status: meta.get('pypi:project-status'),
    reason: meta.get('pypi:project-status-reason'),
    serial: /<!--SERIAL (\d+)-->/.exec(html)?.[1],
  };
}

/** Like pip, takes the name from the link: directory listings shorten the anchor's text. */
function linkedFile(href: string, attributes: Record<string, string>): PageFile {
  const [url = '', fragment] = href.split('#');
  const [path = ''] = url.split('?');
  const yanked = attributes['data-yanked'];
  return {
    filename: percentDecode(path.slice(path.lastIndexOf('/') + 1)),
    url,
    hashes: Object.fromEntries(new URLSearchParams(fragment)),
    'upload-time': attributes['data-upload-time'],
    yanked: yanked === '' || (yanked ?? false),
  };
}
