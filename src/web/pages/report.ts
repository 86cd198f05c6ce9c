// A finished comparison, in the form and the part that the address asks for.
import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import { compareVersions, parseVersion } from '../../ecosystems/version.js';
import { type Contents, narrowed } from '../../render/page/contents.js';
import { type Link, word } from '../../render/page/markup.js';
import type { Surroundings } from '../../render/page/overview.js';
import { packageHref, reportHref } from '../../render/page/releases.js';
import { filePage, type LinesRequest, listPage, openingFiles, reportPage } from '../../render/page/report.js';
import { promotionLabel } from '../../render/wording.js';
import { findTwin, type KnownPackage, type KnownRelease } from '../../store/browsing.js';
import type { ComparisonRow } from '../../store/comparisons.js';
import { loadPatches } from '../../store/patches.js';
import { findRelease, loadRelease } from '../../store/releases.js';
import { formOf } from './address.js';
import { answer } from './answers.js';
import { registryLink } from './history.js';
import { sendPatch } from './patch.js';
import { numberParameter, type PageRequest, textParameter } from './request.js';

export interface Pair {
  known: KnownPackage;
  from: KnownRelease;
  to: KnownRelease;
  /** The `diff` command for the same two versions. */
  command: string;
  trail: Link[];
}

export async function showReport(
  visit: PageRequest,
  pair: Pair,
  comparison: ComparisonRow,
  whole: Contents,
): Promise<Response> {
  const { context, root, service } = visit;
  const { known, from, to, command, trail } = pair;
  const href = reportHref(root, known, from.version, to.version);
  const noSuchPart = () =>
    answer(visit, 404, {
      title: 'This report has no such part',
      message: 'The link may be cut short, or belong to another report.',
      links: [{ label: 'Whole report', href }],
      trail,
    });

  const form = formOf(context.req.path);
  if (form === 'json') return context.json(whole.report);
  const file = whole.files[numberParameter(visit, 'file') ?? -1];
  if (!file && context.req.query('file') !== undefined) return noSuchPart();
  if (form === 'patch') return sendPatch(visit, comparison, file ? [file] : whole.files, command);

  const filter = textParameter(visit, 'q');
  const served = { contents: narrowed(whole, filter), filter, href, command, pruned: comparison.has_patches === 0 };
  const way = { root, trail };
  const start = numberParameter(visit, 'start') ?? 0;
  if (file) {
    const patches = await loadPatches(service.db, comparison.id, [file.index]);
    const request = { start, end: numberParameter(visit, 'end'), line: lineParameter(visit) };
    return context.html(filePage(way, served, file, patches.get(file.index), request));
  }

  const { list, group, finding } = context.req.query();
  if (list || group || finding) {
    const page = listPage(way, served, { list, group, finding: numberParameter(visit, 'finding'), start });
    return page ? context.html(page) : noSuchPart();
  }

  const [surroundings, patches] = await Promise.all([
    surroundingsOf(visit, pair, href),
    loadPatches(service.db, comparison.id, openingFiles(served.contents)),
  ]);
  return context.html(reportPage(way, served, surroundings, patches));
}

function lineParameter(visit: PageRequest): LinesRequest['line'] {
  const [, side, line] = /^([LR])(\d+)$/.exec(textParameter(visit, 'line')) ?? [];
  return side === 'L' || side === 'R' ? { side, line: Number(line) } : undefined;
}

async function surroundingsOf(visit: PageRequest, pair: Pair, href: string): Promise<Surroundings> {
  const { known, from, to } = pair;
  const prerelease = to.prerelease_id === null ? null : await loadRelease(visit.service.db, to.prerelease_id);
  const promoted =
    prerelease && compareVersions(known.registry, from.version, prerelease.version) < 0 ? prerelease : null;
  const cautions = [to, from].flatMap(({ version, withdrawn, withdrawal_reason: reason }) =>
    withdrawn ? [`${version} has been ${withdrawn}.${reason ? ` The publisher’s reason: “${reason}”` : ''}`] : [],
  );
  return {
    promotion: promoted?.stage ? promotionLabel(promoted.stage) : undefined,
    cautions,
    links: [
      ...(await twinLink(visit, pair)),
      ...(promoted
        ? [
            {
              label: `Since ${word(promoted.version, 80)}`,
              href: reportHref(visit.root, known, promoted.version, to.version),
            },
          ]
        : []),
      { label: 'All versions', href: packageHref(visit.root, known) },
      ...registryLink(known, to.version),
      { label: 'JSON', href: `${href}.json` },
      { label: 'Patch', href: `${href}.patch` },
    ],
  };
}

/** The same pair on the other registry; failing that, the same release against its own baseline. */
async function twinLink({ service: { db }, root }: PageRequest, { known, from, to }: Pair): Promise<Link[]> {
  const twin = await findTwin(db, known);
  if (!twin) return [];
  const counterpart = ({ version }: KnownRelease) =>
    findRelease(db, twin.id, parseVersion(known.registry, version)?.key ?? '');
  const [twinFrom, twinTo] = await Promise.all([counterpart(from), counterpart(to)]);
  if (!twinTo) return [];
  const href = twinFrom
    ? reportHref(root, twin, twinFrom.version, twinTo.version)
    : `${packageHref(root, twin)}/${encodeURIComponent(twinTo.version)}`;
  return [{ label: `Same release on ${ECOSYSTEMS[twin.registry].label}`, href }];
}
