// A message's first line and its colour.
import type { Alert, Analysis, Changes, ReleaseAlert, WithdrawalKind } from '../../alerts/message.js';
import { outcomeOf } from '../../alerts/priority.js';
import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import { type Tone, toneOf } from '../tone.js';
import { promotionLabel } from '../wording.js';
import { resultPhrase, short } from './phrases.js';
import { pinsWhere } from './pins.js';

const WITHDRAWN: Record<WithdrawalKind, string> = {
  yanked: 'yanked from',
  deprecated: 'deprecated on',
  unpublished: 'unpublished from',
  quarantined: 'quarantined on',
};

export function changesIn(analysis: Analysis | null | undefined): Changes | null {
  return analysis?.state === 'compared' ? analysis : null;
}

export function registriesOf({ packages }: Alert): string {
  return [...new Set(packages.map(({ registry }) => ECOSYSTEMS[registry].label))].join(' and ');
}

export function headlineOf(alert: Alert): string {
  return `${short(alert.name)} ${short(alert.version)}: ${gistOf(alert)}`;
}

/** What happened, worst thing first. */
export function gistOf(alert: Alert): string {
  if (alert.kind === 'withdrawal') {
    return `${WITHDRAWN[alert.how]} ${registriesOf(alert)}${alert.pinned ? ', and you pin it' : ''}`;
  }
  const { analysis, promotion } = alert;
  const isQuiet = !analysis || changesIn(analysis)?.verdict === 'no-breaks-found';
  const label = promotion ? [promotionLabel(short(promotion.stage))] : [];
  const others = [...inheritedTrouble(alert), ...label];
  const own = ownPhrase(alert);
  return (isQuiet ? [...others, own] : [own, ...others]).join('; ');
}

function ownPhrase(alert: ReleaseAlert): string {
  const { kind, analysis, newProvider } = alert;
  if (!analysis) return newProvider ? 'new provider' : 'first release';
  if (kind === 'release') return resultPhrase(analysis);
  // A late twin lists only what earlier alerts lacked, so having no findings is no all-clear.
  const phrase = outcomeOf(analysis) === 'no-breaks-found' ? 'nothing else new' : resultPhrase(analysis);
  return `${phrase} on ${registriesOf(alert)}`;
}

/** A quiet release can still break someone who comes from further back. Gives the worst such thing, if any. */
function inheritedTrouble({ analysis, promotion, sincePins }: ReleaseAlert): string[] {
  const own = changesIn(analysis);
  const problematicPins = pinsWhere(sincePins, (pin) => outcomeOf(pin) === 'problematic');
  if (problematicPins && !own?.problematic) return [`potentially problematic since ${problematicPins}`];
  if (own?.verdict === 'breaking') return [];
  const brokenPins = pinsWhere(sincePins, (pin) => changesIn(pin)?.verdict === 'breaking');
  if (brokenPins) return [`breaking since ${brokenPins}`];
  if (promotion?.notable && changesIn(promotion.since)?.verdict === 'breaking') {
    return [`breaking since the ${short(promotion.stage)}`];
  }
  const unknownPins = pinsWhere(sincePins, (pin) => outcomeOf(pin) === 'unknown');
  return unknownPins && own?.verdict === 'no-breaks-found'
    ? [`changes since ${unknownPins} could not be analysed`]
    : [];
}

function analysisTone(analysis: Analysis): Tone {
  return analysis.state === 'failed' ? 'unsure' : toneOf(analysis);
}

export function alertTone(alert: Alert): Tone {
  if (alert.kind === 'withdrawal') return alert.pinned || alert.how === 'quarantined' ? 'danger' : 'caution';
  const tone = alert.analysis ? analysisTone(alert.analysis) : 'neutral';
  return tone === 'calm' && inheritedTrouble(alert).length > 0 ? 'caution' : tone;
}
