// A report arranged for reading: findings tied to lines of the diff, and files in groups.
import type { FileCategory, FileChange, Finding, Report, Site, Unanalysed } from '../../report/report.js';
import { hasEffect, isSuspiciousRule, RULES } from '../../report/rules.js';
import { symbolOf } from '../../report/summary.js';
import { otherHoldersOf } from '../../report/ways.js';
import { groupBy } from '../../support/collections.js';
import { impactGroups } from '../impact.js';
import { lineKeyOf } from '../listed-sites.js';
import { findingGroups } from '../report-groups.js';
import type { Tone } from '../tone.js';

/** A line of the old file (left) or the new one (right). Line 0 stands for the file as a whole. */
export interface DiffLine {
  file: number;
  side: 'L' | 'R';
  line: number;
}

export interface PlacedSite {
  site: Site;
  /** Null where the site's file did not change. */
  place: DiffLine | null;
}

/** A row of a finding: one site, or an input and the output of the same name. */
export type SiteRow = [PlacedSite, ...PlacedSite[]];

export interface ListedFinding {
  /** Its position in `Report.findings`. */
  index: number;
  finding: Finding;
  heading: string;
  tone: Tone;
  sites: SiteRow[];
}

export interface Mark extends DiffLine {
  listed: ListedFinding;
}

export interface ListedFile {
  /** Its position in `Report.files`. */
  index: number;
  change: FileChange;
  /** The sites in it, worst first. */
  marks: Mark[];
}

/** A file that could not be analysed, which leaves its diff to the reader. */
export interface Gap extends Unanalysed {
  place?: DiffLine;
}

export interface Contents {
  report: Report;
  findings: ListedFinding[];
  gaps: Gap[];
  files: ListedFile[];
}

export function anchorOf({ file, side, line }: DiffLine): string {
  return line > 0 ? `f${file}${side}${line}` : `f${file}`;
}

export function wholeFile({ index }: ListedFile): DiffLine {
  return { file: index, side: 'R', line: 0 };
}

export function contentsOf(report: Report): Contents {
  const files = report.files.map((change, index): ListedFile => ({ index, change, marks: [] }));
  const byPath = {
    L: new Map(files.map((file) => [file.change.oldPath, file])),
    R: new Map(files.map((file) => [file.change.newPath, file])),
  };
  // A line that joins two findings is a new object, but starts with the sites of the first.
  const identityOf = (finding: Finding) => finding.sites[0] ?? finding;
  const positions = new Map(report.findings.map((finding, index) => [identityOf(finding), index]));

  const findings = (report.project ? impactGroups : findingGroups)(report).flatMap(({ heading, tone, findings }) =>
    findings.map((finding) => {
      const listed: ListedFinding = {
        index: positions.get(identityOf(finding)) ?? 0,
        finding,
        heading,
        tone,
        sites: [],
      };
      const sides = isRemoval(finding) ? (['L', 'R'] as const) : (['R', 'L'] as const);
      const placed = finding.sites.map((site): PlacedSite => {
        const side = sides.find((candidate) => byPath[candidate].has(site.file));
        const file = side && byPath[side].get(site.file);
        if (!side || !file) return { site, place: null };
        const place = { file: file.index, side, line: hasHunks(file.change) ? site.line : 0 };
        file.marks.push({ ...place, listed });
        return { site, place };
      });
      listed.sites = [...groupBy(placed, ({ site }) => lineKeyOf(site)).values()];
      return listed;
    }),
  );
  const gaps = report.unanalysed.map((gap): Gap => {
    const file = byPath.R.get(gap.file) ?? byPath.L.get(gap.file);
    return { ...gap, place: file && wholeFile(file) };
  });
  return { report, findings, gaps, files };
}

/** Whether the finding's sites are in the old archive. A suspicious rule reports as info that something has gone. */
function isRemoval({ rule, severity, before, after }: Finding): boolean {
  if (isSuspiciousRule(rule)) return severity === 'info';
  return RULES[rule].area === 'api' ? hasEffect(rule, 'removes') : before !== null && after === null;
}

/** What has `filter` in a path or a symbol: the sites that do, their findings, and their files. */
export function narrowed(contents: Contents, filter: string): Contents {
  if (!filter) return contents;
  const wanted = filter.toLowerCase();
  const matches = (text: string | null) => text?.toLowerCase().includes(wanted) === true;
  const findings = contents.findings.flatMap((listed) => {
    const sites = listed.sites.filter((row) =>
      row.some(({ site }) => [site.file, symbolOf(site), ...site.paths, ...otherHoldersOf(site)].some(matches)),
    );
    if (sites.length > 0) return [{ ...listed, sites }];
    return matches(listed.finding.summary) ? [listed] : [];
  });
  const holders = new Set(findings.flatMap(({ sites }) => sites.flat().map(({ place }) => place?.file)));
  const files = contents.files.filter(
    ({ index, change }) => holders.has(index) || matches(change.newPath) || matches(change.oldPath),
  );
  return { ...contents, findings, files };
}

type GroupName = FileCategory | 'findings' | 'renamed';

export interface FileGroup {
  name: GroupName;
  heading: string;
  /** Whether the group starts folded, because its files seldom matter to a reader. */
  folded: boolean;
  files: ListedFile[];
}

const GROUPS: Omit<FileGroup, 'files'>[] = [
  { name: 'findings', heading: 'Files with findings', folded: false },
  { name: 'api', heading: 'API', folded: false },
  { name: 'metadata', heading: 'Metadata', folded: false },
  { name: 'code', heading: 'Code', folded: false },
  { name: 'docs', heading: 'Docs', folded: true },
  { name: 'generated', heading: 'Generated', folded: true },
  { name: 'sourcemap', heading: 'Source maps', folded: true },
  { name: 'renamed', heading: 'Only renamed', folded: true },
];

/** In reading order, which starts at the file with the worst finding. Empty groups are left out. */
export function fileGroups({ files, findings }: Contents): FileGroup[] {
  const ranks = new Map(findings.map(({ index }, rank) => [index, rank]));
  const rankOf = ({ marks: [worst] }: ListedFile) => (worst && ranks.get(worst.listed.index)) ?? ranks.size;
  return GROUPS.map((group) => ({
    ...group,
    files: files.filter((file) => groupOf(file) === group.name).sort((a, b) => rankOf(a) - rankOf(b)),
  })).filter((group) => group.files.length > 0);
}

function groupOf({ change, marks }: ListedFile): GroupName {
  if (marks.length > 0) return 'findings';
  return change.status === 'renamed' && !change.binary && !hasHunks(change) ? 'renamed' : change.category;
}

export function hasHunks({ added, removed }: FileChange): boolean {
  return added + removed > 0;
}
