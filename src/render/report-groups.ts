import type { Finding, Report } from '../report/report.js';
import { isAddition, isSuspicious } from '../report/verdict.js';
import { joinSides } from './sides.js';
import type { Tone } from './tone.js';
import { PROBLEMATIC } from './wording.js';

export interface FindingGroup {
  heading: string;
  tone: Tone;
  findings: Finding[];
}

const GROUPS: { heading: string; tone: Tone; holds: (finding: Finding) => boolean }[] = [
  { heading: PROBLEMATIC, tone: 'alarm', holds: isSuspicious },
  { heading: 'Breaking', tone: 'danger', holds: ({ severity }) => severity === 'breaking' },
  { heading: 'Warnings', tone: 'caution', holds: ({ severity }) => severity === 'warning' },
  { heading: 'Other changes', tone: 'neutral', holds: (finding) => !isAddition(finding) },
  { heading: 'New', tone: 'calm', holds: isAddition },
];

/** Each finding under the first heading that fits it; empty groups are left out. */
export function findingGroups({ findings }: Report): FindingGroup[] {
  const lines = joinSides(findings);
  return GROUPS.map((group) => ({
    heading: group.heading,
    tone: group.tone,
    findings: lines.filter((finding) => GROUPS.find(({ holds }) => holds(finding)) === group),
  })).filter((group) => group.findings.length > 0);
}
