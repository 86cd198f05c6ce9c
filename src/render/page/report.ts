// The report as the server sends it: a first page of bounded size, and a page for each part that it leaves out.
import { html } from 'hono/html';
import type { FilePatch } from '../../report/patch.js';
import { counted, formatCount } from '../../support/words.js';
import { type Contents, type DiffLine, type FileGroup, fileGroups, hasHunks, type ListedFile } from './contents.js';
import { fileCard, fileList, GROUP_CLOSING, groupOpening, withoutLines } from './files.js';
import { findingHtml, findingsSection, unanalysedHtml } from './findings.js';
import { type Frame, page } from './layout.js';
import { command, type Html, KB, more, query, sizeOf, versionPair, word } from './markup.js';
import { overviewHtml, provenanceHtml, reportToolbar, type Surroundings, titleOf, toolbarHtml } from './overview.js';
import {
  cardsPart,
  entriesPart,
  findingsPart,
  linesPart,
  type ServedReport,
  sitesPart,
  unanalysedPart,
} from './report-parts.js';
import { positionOf } from './rows.js';

/** With the frame and the overview, these keep the first page under 300 KB whatever the release holds. */
const BUDGET = { findings: 60 * KB, unanalysed: 6 * KB, entries: 24 * KB, cards: 36 * KB, lines: 100 * KB };
const LINES_PER_CARD = 25 * KB;
const MAX_OPENING_FILES = 30;
const PART = 100 * KB;
/** Rows shown above the line that a link leads to. */
const LEAD_IN = 6;

type Way = Pick<Frame, 'root' | 'trail'>;

/** The files whose lines the first page may have room for. */
export function openingFiles(contents: Contents): number[] {
  const files = fileGroups(contents).flatMap(({ files, folded }) => (folded ? [] : files));
  // A changed line with its context seldom takes less than this.
  let left = BUDGET.lines / 150;
  return files.slice(0, MAX_OPENING_FILES).flatMap(({ index, change }) => {
    if (left <= 0) return [];
    left -= Math.min(change.added + change.removed, LINES_PER_CARD / 150);
    return [index];
  });
}

export function reportPage(
  way: Way,
  served: ServedReport,
  surroundings: Surroundings,
  patches: Map<number, FilePatch>,
): string {
  const { contents, filter, href, pruned } = served;
  const { report, findings, files } = contents;
  const from = (bytes: number) => ({ start: 0, bytes });
  const sampled =
    report.findings.some(({ count, sites }) => count > sites.length) &&
    ' An SDK-wide change may apply too: only a sample of its sites is searched.';
  const matches = html`<p class="empty" role="status">${counted(findings.length, 'finding')} and ${counted(files.length, 'file')} of ${formatCount(report.files.length)} match “${filter}”.${sampled} <a href="${href}">Show everything</a></p>`;
  const found =
    findings.length > 0 ? findingsPart(served, from(BUDGET.findings)) : html`<p class="muted">None match.</p>`;
  const body = html`${overviewHtml(report, surroundings)}${reportToolbar(filter, 'server')}
<div id="results">${filter && matches}
${findingsSection(report, found, unanalysedPart(served, from(BUDGET.unanalysed)))}
<h2 id="files">Diff</h2>
${pruned && html`<p class="empty">The lines of this diff are no longer stored. This prints them: ${command(`${served.command} --format patch`)}</p>`}
${fileList(files, entriesPart(served, from(BUDGET.entries)))}
${groupsHtml(served, patches)}
</div>${provenanceHtml(report)}`;
  return page({ ...way, title: titleOf(report) }, body);
}

function groupsHtml(served: ServedReport, patches: Map<number, FilePatch>): Html[] {
  const groups = fileGroups(served.contents);
  let left = BUDGET.lines;
  const filledCards = ({ files, folded }: FileGroup) => {
    const cards: Html[] = [];
    for (const file of folded ? [] : files) {
      const patch = patches.get(file.index);
      if (hasHunks(file.change) && !patch) break;
      const lines = patch
        ? linesPart(served, file, patch, { start: 0, bytes: LINES_PER_CARD })
        : withoutLines(file.change);
      const card = fileCard(file, lines, true);
      if (sizeOf(card) > left) break;
      left -= sizeOf(card);
      cards.push(card);
    }
    return cards;
  };
  return groups.map((group) => {
    const filled = filledCards(group);
    const rest = cardsPart(served, group, { start: filled.length, bytes: BUDGET.cards / groups.length });
    return html`${groupOpening(group, !group.folded || served.filter !== '')}${filled}${rest}${GROUP_CLOSING}`;
  });
}

/** The script takes what is in `#part`; a reader without it gets the page around it. */
const part = (content: Html) => html`<div id="part">${content}</div>`;

function partPage(way: Way, { contents: { report }, href }: ServedReport, content: Html): string {
  const body = html`<header class="title"><h1>${word(report.package.name, 214)} ${versionPair(report.from.version, report.to.version)}</h1></header>
${toolbarHtml(html`<a href="${href}">← Whole report</a>`)}${content}`;
  return page({ ...way, title: titleOf(report) }, body);
}

interface ListRequest {
  list?: string;
  group?: string;
  finding?: number;
  start: number;
}

/** The continuation of one of the report's lists; undefined if it has no such list. */
export function listPage(
  way: Way,
  served: ServedReport,
  { list, group, finding, start }: ListRequest,
): string | undefined {
  const { contents } = served;
  const extent = { start, bytes: PART };
  const listed = contents.findings.find(({ index }) => index === finding);
  const cards = group && fileGroups(contents).find(({ name }) => name === group);
  const content =
    (listed && findingHtml(listed, undefined, part(sitesPart(served, listed, extent)), true)) ||
    (cards &&
      html`${groupOpening(cards, true)}${part(cardsPart(served, cards, { start, bytes: BUDGET.cards }))}${GROUP_CLOSING}`) ||
    (list === 'findings' && part(findingsPart(served, extent))) ||
    (list === 'files' && html`<div class="card">${part(entriesPart(served, extent))}</div>`) ||
    (list === 'unanalysed' && unanalysedHtml(contents.report.unanalysed.length, part(unanalysedPart(served, extent))));
  return content ? partPage(way, served, content) : undefined;
}

export interface LinesRequest {
  line?: Omit<DiffLine, 'file'>;
  start: number;
  end?: number;
}

/** One file's diff, from `start` or from just above `line`. */
export function filePage(
  way: Way,
  served: ServedReport,
  file: ListedFile,
  patch: FilePatch | undefined,
  request: LinesRequest,
): string {
  const start = patch && request.line ? Math.max(0, positionOf(patch.hunks, request.line) - LEAD_IN) : request.start;
  const earlier = start > 0 && more({ label: 'Show earlier lines', href: query({ file: file.index, end: start }) });
  const lines = linesPart(served, file, patch, { start, end: request.end, bytes: 2 * PART });
  return partPage(way, served, fileCard(file, html`${earlier}${part(lines)}`, true));
}
