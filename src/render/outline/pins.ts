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
  return { pins: `your pin, ${short(pin.from)}`, result: resultPhrase(pin) + repeatMark(pin) };
}

/** One line for each outcome, worst first. */
export function groupedPinLines(pins: readonly Analysis[]): PinLine[] {
  const groups = groupBy(worstPinsFirst(pins), (pin) => outcomeOf(pin) + repeatMark(pin));
  return [...groups.values()].map((alike) => {
    const [first] = alike;
    if (alike.length === 1) return pinLine(first);
    const versions = nameList(alike.map(({ from }) => from));
    return { pins: `your pins, ${versions}`, result: OUTCOME_PHRASES[outcomeOf(first)] + repeatMark(first) };
  });
}

function repeatMark(pin: Analysis): string {
  return pin.isRepeat && outcomeOf(pin) !== 'no-breaks-found' ? ', as already reported' : '';
}

/** For a headline: `your pin` if there is only one, else `your pin 3.6.1`. Null where no pin is meant. */
export function pinsWhere(pins: readonly Analysis[], isMeant: (pin: Analysis) => boolean): string | null {
  const versions = pins.filter(isMeant).map(({ from }) => from);
  if (versions.length === 0) return null;
  if (pins.length === 1) return 'your pin';
  return `your ${versions.length === 1 ? 'pin' : 'pins'} ${nameList(versions, 2)}`;
}
