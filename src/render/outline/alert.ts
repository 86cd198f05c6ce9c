import type { Analysis, Promotion, ReleaseAlert, WithdrawalAlert } from '../../alerts/message.js';
import { REGISTRY_LABELS } from '../../packages/package.js';
import { isSuspicious } from '../../report/verdict.js';
import { counted } from '../../support/words.js';
import { CAVEAT, capitalised, filesPhrase, PROBLEMATIC, promotionLabel } from '../wording.js';
import { additionItems, findingItem, listable, unanalysedItems, worstItems } from './findings.js';
import { alertTone, analysisTone, changesOf, headlineOf, registriesOf, resultPhrase, short } from './headline.js';
import { type Item, link, linkOrCommand, type Outline, type Part, type Pointer, sentence } from './outline.js';
import { duration } from './time.js';

const WORST_FINDINGS = 5;
/** For the comparisons from a pin or a prerelease, which come second to the release's own. */
const WORST_SIDE_FINDINGS = 3;

export function releaseOutline(alert: ReleaseAlert, now: number): Outline {
  const { analysis, promotion, sincePin, publishedAt, leftOut } = alert;
  const changes = changesOf(analysis);
  const reasons = changes?.findings.filter(isSuspicious) ?? [];
  const hidden = [...reasons.slice(WORST_FINDINGS), ...(changes ? listable(changes).slice(WORST_FINDINGS) : [])];
  const lateTwin = 'This package came after the first alert for the release. Only what that alert lacked is listed.';
  return {
    tone: alertTone(alert),
    headline: headlineOf(alert),
    context: [
      versionsOf(alert),
      registriesOf(alert),
      ...(publishedAt === null
        ? []
        : [now - publishedAt < 60_000 ? 'just published' : `published ${duration(now - publishedAt)} ago`]),
    ].join(' · '),
    parts: [
      { heading: PROBLEMATIC, tone: 'alarm', items: worstItems(reasons, WORST_FINDINGS) },
      { heading: reasons.length > 0 ? 'Other changes' : null, tone: 'neutral', items: ownItems(alert) },
      ...(promotion ? [promotionPart(promotion)] : []),
      ...(sincePin ? [pinPart(sincePin)] : []),
      {
        heading: null,
        tone: 'neutral',
        items: [...(alert.kind === 'late-twin' ? [lateTwin] : []), ...alert.notes].map(sentence),
      },
    ],
    further: [{ heading: 'Further findings', tone: 'neutral', items: hidden.map(findingItem) }],
    pointers: [analysis && linkOrCommand('Full report', analysis), releaseNotes(alert)].filter((pointer) => !!pointer),
    footer: [
      ...(leftOut > 0 ? [`Left out by this subscription's filters: ${counted(leftOut, 'finding')}.`] : []),
      ...(changes ? [CAVEAT] : []),
    ],
  };
}

export function withdrawalOutline(alert: WithdrawalAlert): Outline {
  const advice = alert.pinned ? [sentence('This subscription pins this version. Plan a move to another.')] : [];
  return {
    tone: alertTone(alert),
    headline: headlineOf(alert),
    context: alert.packages.map(({ registry, name }) => `${name} on ${REGISTRY_LABELS[registry]}`).join(' · '),
    parts: [{ heading: null, tone: 'neutral', items: [sentence(withdrawalReason(alert)), ...advice] }],
    further: [],
    pointers: [],
    footer: [],
  };
}

export function withdrawalReason({ reason }: WithdrawalAlert): string {
  return reason?.trim() ? `The publisher's reason: “${reason.trim()}”` : 'No reason was given.';
}

export function versionsOf({ analysis, version }: ReleaseAlert): string {
  return analysis ? `${short(analysis.from)} → ${short(version)}` : short(version);
}

function ownItems({ analysis, newProvider }: ReleaseAlert): Item[] {
  if (!analysis) {
    const why = newProvider
      ? 'A pattern of this subscription found it, and it is watched from now on.'
      : 'There is no earlier release to compare it with.';
    return [sentence(why)];
  }
  if (analysis.state === 'failed') {
    return [
      { bullet: null, lead: 'Reason:', text: analysis.reason },
      sentence('Nothing is known about what this release changes.'),
    ];
  }
  const items = [
    ...worstItems(listable(analysis), WORST_FINDINGS),
    ...additionItems(analysis),
    ...unanalysedItems(analysis),
  ];
  return items.length > 0 || analysis.problematic ? items : [sentence(`${filesPhrase(analysis.changedFiles)}.`)];
}

/** "Promotes 4.6.0-alpha.1: no API change since". */
export function promotionPhrase({ prerelease, since }: Promotion): string {
  const promotes = `Promotes ${short(prerelease)}`;
  if (!since) return promotes;
  if (since.state === 'failed') return `${promotes}; the changes since then could not be analysed`;
  if (since.verdict !== 'no-breaks-found')
    return `${promotes}; since then: ${resultPhrase({ ...since, bump: 'none' })}`;
  return `${promotes}; ${since.findings.length === 0 ? 'no API change' : 'no SDK breaks found'} since then`;
}

function promotionPart(promotion: Promotion): Part {
  const { stage, since } = promotion;
  const lead = `${promotionLabel(short(stage))}:`;
  const text = `${promotionPhrase(promotion).replace(/^P/, 'p')}.`;
  return { heading: null, tone: 'neutral', items: sideItems({ bullet: null, lead, text }, since) };
}

export function pinPhrase(sincePin: Analysis): string {
  return resultPhrase(sincePin.state === 'failed' ? sincePin : { ...sincePin, bump: 'none' });
}

function pinPart(sincePin: Analysis): Part {
  const opening = { bullet: null, lead: `Since your pin, ${short(sincePin.from)}:`, text: `${pinPhrase(sincePin)}.` };
  return { heading: null, tone: analysisTone(sincePin), items: sideItems(opening, sincePin) };
}

function sideItems(opening: Item, analysis: Analysis | null): Item[] {
  if (!analysis) return [opening];
  const pointer = linkOrCommand(`Report of these changes`, analysis);
  if (analysis.state === 'failed') return [{ ...opening, details: [capitalised(analysis.reason)], pointer }];
  const findings = [...analysis.findings.filter(isSuspicious), ...listable(analysis)];
  const items = [
    ...worstItems(findings, WORST_SIDE_FINDINGS),
    ...additionItems(analysis),
    ...unanalysedItems(analysis),
  ];
  const last = items.pop();
  return last ? [opening, ...items, { ...last, pointer }] : [opening];
}

/** The package chooses this address, so the label shows where it leads. */
function releaseNotes({ releaseNotesUrl }: ReleaseAlert): Pointer | undefined {
  const host = /^https:\/\/([a-z0-9.-]{1,80})\//i.exec(releaseNotesUrl ?? '')?.[1];
  return host ? link(`Release notes (${host})`, releaseNotesUrl) : undefined;
}
