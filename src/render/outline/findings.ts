import type { AlertFinding, Changes } from '../../alerts/message.js';
import { REGISTRY_LABELS } from '../../packages/package.js';
import { isSuspicious } from '../../report/verdict.js';
import { counted } from '../../support/words.js';
import { SEVERITY_TONES } from '../tone.js';
import { oneLine } from '../untrusted.js';
import { additionsPhrase, andMore, isAddition, isTypeChange, locationOf } from '../wording.js';
import { type Item, sentence } from './outline.js';

const SUMMARY_LENGTH = 300;

export function findingItem(finding: AlertFinding): Item {
  const { summary, severity, sites, count, onlyIn } = finding;
  const text = `${oneLine(summary, SUMMARY_LENGTH)}${onlyIn ? ` (${REGISTRY_LABELS[onlyIn]} only)` : ''}`;
  const [site] = sites;
  if (site && isSuspicious(finding)) {
    const where = `${oneLine(site.file, 200)}${locationOf({ ...site, file: '' })}`;
    return { bullet: 'alarm', text, details: [count > 1 ? `${where} ${andMore(count - 1)}` : where] };
  }
  // One site's advice would mislead under a finding that covers others.
  const advice = site?.note && sites.length === count && sites.every(({ note }) => note === site.note);
  return { bullet: SEVERITY_TONES[severity], text, details: advice && site.note ? [oneLine(site.note, 200)] : [] };
}

/** Findings that a list shows one by one: neither reasons for a problematic release, nor additions. */
export function listable({ findings }: Changes): AlertFinding[] {
  return findings.filter((finding) => !isSuspicious(finding) && !isAddition(finding));
}

/** The first `limit` findings, then a count of the rest that still names a type change if none was shown. */
export function worstItems(findings: AlertFinding[], limit: number): Item[] {
  const [shown, hidden] = [findings.slice(0, limit), findings.slice(limit)];
  if (hidden.length === 0) return shown.map(findingItem);
  const breaking = hidden.filter(({ severity }) => severity === 'breaking').length;
  const share = breaking === hidden.length ? 'breaking' : `${breaking} breaking`;
  const count = `… and ${counted(hidden.length, 'more finding')}${breaking > 0 ? ` (${share})` : ''}`;
  const typeChange = shown.some(isTypeChange) ? undefined : hidden.find(isTypeChange);
  return [
    ...shown.map(findingItem),
    sentence(typeChange ? `${count}, including ${findingItem(typeChange).text}` : count),
  ];
}

export function additionItems({ findings }: Changes): Item[] {
  const additions = additionsPhrase(findings);
  return additions ? [{ bullet: null, lead: 'New:', text: additions }] : [];
}

export function unanalysedItems({ unanalysedFiles }: Changes): Item[] {
  const text = `${counted(unanalysedFiles, 'changed file')} could not be analysed and may hide breaking changes.`;
  return unanalysedFiles > 0 ? [sentence(text)] : [];
}
