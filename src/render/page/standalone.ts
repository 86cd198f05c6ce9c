// The whole report as one file, for `diff --format html`. Nothing in it is cut, and it loads nothing.
import { html } from 'hono/html';
import type { Comparison } from '../../compare/compare.js';
import { MEBIBYTE } from '../../support/units.js';
import { counted } from '../../support/words.js';
import {
  anchorOf,
  type Contents,
  contentsOf,
  type DiffLine,
  fileGroups,
  hasHunks,
  type ListedFinding,
  wholeFile,
} from './contents.js';
import { fileCard, fileEntry, fileList, GROUP_CLOSING, groupOpening, withoutLines } from './files.js';
import { findingHtml, findingsSection, gapEntry, siteHtml } from './findings.js';
import { OWN_POLICY, PAGE_CLOSING, pageOpening } from './layout.js';
import { linesHtml, visible } from './lines.js';
import type { Html } from './markup.js';
import { overviewHtml, provenanceHtml, reportToolbar, titleOf } from './overview.js';
import { rowsOf } from './rows.js';

/**
 * A browser cannot hold a million numbered rows. Once this much of the hunks is shown, further files are folded, and
 * those without findings are plain text.
 */
const UNFOLDED = MEBIBYTE;
const MAX_OPEN_GROUP = 500;
const FIRST_SITES = 12;

export function* standalonePage({ report, hunks }: Pick<Comparison, 'report' | 'hunks'>): Generator<string> {
  const contents = contentsOf(report);
  yield String(html`${pageOpening({ title: titleOf(report), head: OWN_POLICY })}${openingHtml(contents)}`);
  let left = UNFOLDED;
  for (const group of fileGroups(contents)) {
    yield String(groupOpening(group, !group.folded && group.files.length <= MAX_OPEN_GROUP));
    for (const file of group.files) {
      const { index, change, marks } = file;
      const bytes = hunks(index);
      const fits = bytes.length <= left;
      if (fits) left -= bytes.length;
      let lines: Html;
      if (!hasHunks(change)) lines = withoutLines(change);
      else if (fits || marks.length > 0) lines = linesHtml(index, [...rowsOf(bytes, marks)]).markup;
      else lines = html`<pre>${visible(bytes.toString())}</pre>`;
      yield String(fileCard(file, lines, fits && !group.folded));
    }
    yield String(GROUP_CLOSING);
  }
  yield String(html`${provenanceHtml(report)}${PAGE_CLOSING}`);
}

function hrefOf(place: DiffLine): string {
  return `#${anchorOf(place)}`;
}

function openingHtml(contents: Contents): Html {
  const { report, findings, gaps, files } = contents;
  const listed = findings.map((finding, position) => findingHtml(finding, findings[position - 1], sitesHtml(finding)));
  return html`${overviewHtml(report, { links: [], cautions: [] })}${reportToolbar('', 'script')}
${findingsSection(report, html`${listed}`, html`${gaps.map((gap) => gapEntry(gap, hrefOf))}`)}
<h2 id="files">Diff</h2>
${fileList(files, html`${files.map((file) => fileEntry(file, hrefOf(wholeFile(file))))}`)}`;
}

function sitesHtml({ finding, sites }: ListedFinding): Html {
  const all = sites.map((site) => siteHtml(site, finding, hrefOf));
  const rest = all.slice(FIRST_SITES);
  const folded = html`<details class="rest"><summary class="more">Show ${counted(rest.length, 'more site')}</summary>${rest}</details>`;
  return html`${all.slice(0, FIRST_SITES)}${rest.length > 0 && folded}`;
}
