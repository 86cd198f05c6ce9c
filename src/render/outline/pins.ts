// Words for what changed since the pins. An alert can have any number, so they are grouped by how they turned out.
import type { Analysis } from '../../alerts/message.js';
import { OUTCOMES, type Outcome, outcomeOf } from '../../alerts/priority.js';
import { groupBy } from '../../support/collections.js';
import { nameList, resultPhrase, short } from './phrases.js';

export interface PinLine {
  /** `your pin, 3.6.1`, or `your pins, 3.6.1 and 4.0.0`. */
  pins: string;
  /** `breaking changes`. */
  result: string;
}

const OUTCOME_PHRASES: Record<Outcome, string> = {
  problematic: 'potentially problematic',
  breaking: 'breaking changes',
  unknown: 'could not be analysed in full',
  warning: 'warnings',
  'no-breaks-found': 'no SDK breaks found',
};

/** Pins that turned out alike keep their order. */
export function worstPinsFirst(pins: readonly Analysis[]): Analysis[] {
  return pins.toSorted((a, b) => OUTCOMES.indexOf(outcomeOf(a)) - OUTCOMES.indexOf(outcomeOf(b)));
}

export function pinLine(pin: Analysis): PinLine {
  // Leaves out "in a minor", which is meant for one release and not for a run of them.
  const result = resultPhrase(pin.state === 'failed' ? pin : { ...pin, bump: 'none' });
  return { pins: `your pin, ${short(pin.from)}`, result };
}

/** One line for each outcome, worst first. */
export function groupedPinLines(pins: readonly Analysis[]): PinLine[] {
  return [...groupBy(worstPinsFirst(pins), outcomeOf)].map(([outcome, alike]) =>
    alike.length === 1
      ? pinLine(alike[0])
      : { pins: `your pins, ${nameList(alike.map(({ from }) => from))}`, result: OUTCOME_PHRASES[outcome] },
  );
}

/** For a headline: `your pin` if there is only one, else `your pin 3.6.1`. Null where no pin is meant. */
export function pinsWhere(pins: readonly Analysis[], isMeant: (pin: Analysis) => boolean): string | null {
  const versions = pins.filter(isMeant).map(({ from }) => from);
  if (versions.length === 0) return null;
  if (pins.length === 1) return 'your pin';
  return `your ${versions.length === 1 ? 'pin' : 'pins'} ${nameList(versions, 2)}`;
}
