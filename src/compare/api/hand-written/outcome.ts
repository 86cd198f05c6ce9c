import type { Declaration } from '../../../sdk/model.js';
import type { SdkPair } from '../../../sdk/sdk.js';
import type { Change } from '../change.js';
import type { BeforeAndAfter } from '../pairing.js';

/** A difference whose effect on programs is unknown. */
export interface Doubt {
  /** From the old release if it is `removed`, otherwise from the new. */
  declaration: Declaration;
  removed?: boolean;
  reason: string;
}

export interface Outcome {
  changes: Change[];
  doubts: Doubt[];
}

export interface Context {
  sdks: SdkPair;
  /** Applies the rules of Pulumi's model. */
  diff(pair: BeforeAndAfter<Declaration>): Change[];
}

export const NOTHING: Outcome = { changes: [], doubts: [] };

export function found(...changes: Change[]): Outcome {
  return { changes, doubts: [] };
}

export function unknown(declaration: Declaration, member = ''): Outcome {
  const reason = `The hand-written declaration of ${dotted(declaration.name, member)} changed`;
  return { changes: [], doubts: [{ declaration, reason }] };
}

export function merged(outcomes: Outcome[]): Outcome {
  return { changes: outcomes.flatMap(({ changes }) => changes), doubts: outcomes.flatMap(({ doubts }) => doubts) };
}

export function dotted(owner: string, member: string): string {
  return member ? `${owner}.${member}` : owner;
}
