import type { Analysis, Promotion, ReleaseAlert, WithdrawalAlert } from '../../alerts/message.js';
import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import { isSuspicious } from '../../report/verdict.js';
import { counted } from '../../support/words.js';
import { CAVEAT, filesPhrase, PROBLEMATIC, promotionLabel } from '../wording.js';
import { additionItems, findingItem, listable, unanalysedItems, worstItems } from './findings.js';
import { alertTone, changesOf, headlineOf, registriesOf, resultPhrase, short } from './headline.js';
import { type Item, link, linkOrCommand, type Outline, type Pointer, sentence, untitled } from './outline.js';
import { publishedPhrase } from './time.js';

const WORST_FINDINGS = 5;
/** For the comparisons from a pin or a prerelease, which come second to the release's own. */
const WORST_SIDE_FINDINGS = 3;

const WITHDRAWALS_NAMED = 5;

const LATE_TWIN = 'This package came after the first alert for the release. Only what that alert lacked is listed.';
const NEW_PROVIDER = 'A pattern in this subscription found it, and it is watched from now on.';
const FIRST_RELEASE = 'There is no earlier release to compare it with.';

export function releaseOutline(alert: ReleaseAlert, now: number): Outline {
  const { analysis, promotion, sincePin, publishedAt, leftOut } = alert;
  const changes = changesOf(analysis);
  const reasons = changes?.findings.filter(isSuspicious) ?? [];
  const hidden = [reasons, changes ? listable(changes) : []].flatMap((findings) => findings.slice(WORST_FINDINGS));
  const notes = alert.kind === 'late-twin' ? [LATE_TWIN, ...alert.notes] : alert.notes;
  const published = publishedAt === null ? [] : [publishedPhrase(now - publishedAt)];
  return {
    tone: alertTone(alert),
    headline: headlineOf(alert),
    context: [versionsOf(alert), registriesOf(alert), ...published].join(' · '),
    parts: [
      { heading: PROBLEMATIC, tone: 'alarm', items: worstItems(reasons, WORST_FINDINGS) },
      { heading: reasons.length > 0 ? 'Other changes' : null, tone: 'neutral', items: ownItems(alert) },
      untitled(promotion ? promotionItems(promotion) : []),
      untitled(sincePin ? pinItems(sincePin) : []),
      untitled(notes.map(sentence)),
    ],
    further: [{ heading: 'Further findings', tone: 'neutral', items: hidden.map(findingItem) }],
    pointers: [analysis && linkOrCommand('Full report', analysis), releaseNotes(alert)].filter((pointer) => !!pointer),
    footer: [
      ...(leftOut > 0 ? [`Left out: ${counted(leftOut, 'finding')}, by this subscription's filters.`] : []),
      ...(changes ? [CAVEAT] : []),
    ],
  };
}

export function withdrawalOutline(alert: WithdrawalAlert): Outline {
  const advice = alert.pinned ? [sentence('This subscription pins this version. Plan a move to another.')] : [];
  return {
    tone: alertTone(alert),
    headline: headlineOf(alert),
    context: alert.packages.map(({ registry, name }) => `${name} on ${ECOSYSTEMS[registry].label}`).join(' · '),
    parts: [untitled([sentence(withdrawalReason(alert)), ...otherWithdrawals(alert).map(sentence), ...advice])],
    further: [],
    pointers: [],
    footer: [],
  };
}

export function withdrawalReason({ reason }: WithdrawalAlert): string {
  return reason?.trim() ? `The publisher's reason: “${reason.trim()}”` : 'No reason was given.';
}

export function otherWithdrawals({ others }: WithdrawalAlert): string[] {
  if (others.length === 0) return [];
  const named = others.slice(0, WITHDRAWALS_NAMED).map(short).join(', ');
  const more = others.length > WITHDRAWALS_NAMED ? ', …' : '';
  return [`The same goes for ${counted(others.length, 'other version')} (${named}${more}).`];
}

export function versionsOf({ analysis, version }: ReleaseAlert): string {
  return analysis ? `${short(analysis.from)} → ${short(version)}` : short(version);
}

function ownItems({ analysis, newProvider }: ReleaseAlert): Item[] {
  if (!analysis) return [sentence(newProvider ? NEW_PROVIDER : FIRST_RELEASE)];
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

/** "promotes 4.6.0-alpha.1; no API change since then". */
export function promotionPhrase({ prerelease, since }: Promotion): string {
  const promotes = `promotes ${short(prerelease)}`;
  if (!since) return promotes;
  if (since.state === 'failed') return `${promotes}; the changes since then could not be analysed`;
  if (since.verdict !== 'no-breaks-found')
    return `${promotes}; since then: ${resultPhrase({ ...since, bump: 'none' })}`;
  return `${promotes}; ${since.findings.length === 0 ? 'no API change' : 'no SDK breaks found'} since then`;
}

function promotionItems(promotion: Promotion): Item[] {
  const lead = `${promotionLabel(short(promotion.stage))}:`;
  const opening = { bullet: null, lead, text: `${promotionPhrase(promotion)}.` };
  return promotion.since ? sideItems(opening, promotion.since, 'Report from the prerelease') : [opening];
}

export function pinPhrase(sincePin: Analysis): string {
  return resultPhrase(sincePin.state === 'failed' ? sincePin : { ...sincePin, bump: 'none' });
}

function pinItems(sincePin: Analysis): Item[] {
  const opening = { bullet: null, lead: `Since your pin, ${short(sincePin.from)}:`, text: `${pinPhrase(sincePin)}.` };
  return sideItems(opening, sincePin, 'Report from your pin');
}

function sideItems(opening: Item, analysis: Analysis, label: string): Item[] {
  const pointer = linkOrCommand(label, analysis);
  if (analysis.state === 'failed') return [{ ...opening, details: [`Reason: ${analysis.reason}`], pointer }];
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
