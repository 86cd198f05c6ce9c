import type { Alert, Analysis, Changes, ReleaseAlert, WithdrawalKind } from '../../alerts/message.js';
import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import { isSuspicious } from '../../report/verdict.js';
import { type Tone, toneOf } from '../tone.js';
import { oneLine } from '../untrusted.js';
import { promotionLabel, ruleName, verdictPhrase } from '../wording.js';

const WITHDRAWN: Record<WithdrawalKind, string> = {
  yanked: 'yanked from',
  deprecated: 'deprecated on',
  unpublished: 'unpublished from',
  quarantined: 'quarantined on',
};

/** Cuts a name or a version, so that an absurd one cannot crowd out the news after it. */
export function short(text: string): string {
  return oneLine(text, 48);
}

export function changesOf(analysis: Analysis | null | undefined): Changes | null {
  return analysis?.state === 'compared' ? analysis : null;
}

export function registriesOf({ packages }: Alert): string {
  return [...new Set(packages.map(({ registry }) => ECOSYSTEMS[registry].label))].join(' and ');
}

export function headlineOf(alert: Alert): string {
  return `${short(alert.name)} ${short(alert.version)}: ${newsOf(alert)}`;
}

/** What happened, worst thing first. */
export function newsOf(alert: Alert): string {
  if (alert.kind === 'withdrawal') {
    return `${WITHDRAWN[alert.how]} ${registriesOf(alert)}${alert.pinned ? ', and you pin it' : ''}`;
  }
  const { analysis, promotion, newProvider } = alert;
  const quiet = !analysis || changesOf(analysis)?.verdict === 'no-breaks-found';
  const own = analysis ? resultPhrase(analysis) : newProvider ? 'new provider' : 'first release';
  const label = promotion ? [promotionLabel(short(promotion.stage))] : [];
  const late = alert.kind === 'late-twin' ? ` on ${registriesOf(alert)}` : '';
  const phrases = quiet ? [...inheritedNews(alert), ...label, own] : [own + late, ...inheritedNews(alert), ...label];
  return phrases.join('; ');
}

export function resultPhrase(analysis: Analysis): string {
  if (analysis.state === 'failed') return 'could not be analysed';
  const verdict = verdictPhrase(analysis.verdict, analysis.findings, analysis.bump);
  if (!analysis.problematic) return verdict;
  const reason = analysis.findings.find(isSuspicious);
  const problem = `potentially problematic${reason ? ` (${ruleName(reason.rule)})` : ''}`;
  return analysis.verdict === 'breaking' ? `${problem}, ${verdict}` : problem;
}

/** A quiet release can still break someone who comes from further back. */
function inheritedNews({ analysis, promotion, sincePin }: ReleaseAlert): string[] {
  const [own, pinned] = [changesOf(analysis), changesOf(sincePin)];
  if (pinned?.problematic && !own?.problematic) return ['potentially problematic since your pin'];
  if (own?.verdict === 'breaking') return [];
  if (pinned?.verdict === 'breaking') return ['breaking since your pin'];
  if (promotion?.notable && changesOf(promotion.since)?.verdict === 'breaking') {
    return [`breaking since the ${short(promotion.stage)}`];
  }
  const unsure = sincePin && analysisTone(sincePin) === 'unsure' && own?.verdict === 'no-breaks-found';
  return unsure ? ['changes since your pin could not be analysed'] : [];
}

function analysisTone(analysis: Analysis): Tone {
  return analysis.state === 'failed' ? 'unsure' : toneOf(analysis);
}

export function alertTone(alert: Alert): Tone {
  if (alert.kind === 'withdrawal') return alert.pinned || alert.how === 'quarantined' ? 'danger' : 'caution';
  const tone = alert.analysis ? analysisTone(alert.analysis) : 'neutral';
  return tone === 'calm' && inheritedNews(alert).length > 0 ? 'caution' : tone;
}
