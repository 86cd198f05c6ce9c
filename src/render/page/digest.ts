import { html } from 'hono/html';
import type { Digest } from '../../alerts/message.js';
import { REGISTRY_NAMES } from '../../ecosystems/ecosystems.js';
import { outlineOf } from '../outline/message.js';
import type { Item } from '../outline/outline.js';
import { page } from './layout.js';
import { anchor, command, type Html, prose } from './markup.js';

/** Every entry of a digest. Of its problems only those of packages are shown, since the others can name destinations. */
export function digestPage(root: string, digest: Digest, now: number): string {
  const problems = digest.coverage.problems.filter((problem) =>
    REGISTRY_NAMES.some((name) => problem.startsWith(`${name}:`)),
  );
  const shown = { ...digest, coverage: { ...digest.coverage, problems } };
  const { title = 'Digest', context, parts, footer } = outlineOf(shown, now);
  const sections = parts.map(
    ({ heading, tone, items }) =>
      html`<h2 class="heading ${tone}">${heading}</h2><div class="card">${items.map(itemHtml)}</div>`,
  );
  const body = html`<header class="title"><h1>${title}</h1><p class="facts">${context}</p></header>
${sections}<footer>${footer.map((line) => html`<p>${line}</p>`)}</footer>`;
  return page({ title, root }, body);
}

function itemHtml({ bullet, lead, text, details = [], pointer }: Item): Html {
  const where =
    pointer && ('url' in pointer ? anchor({ label: pointer.label, href: pointer.url }) : command(pointer.command));
  return html`<div class="item"><span class="dot ${bullet}"></span><div><b>${lead}</b> ${text}${details.map((detail) => html`<p class="muted">${prose(detail)}</p>`)}</div>${where}</div>\n`;
}
