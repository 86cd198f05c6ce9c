import type { Certainty } from '../../report/report.js';
import type { Place } from '../program/expression.js';

/** A line of the program that a change concerns. It becomes a `Usage` in the report. */
export interface Hit extends Place {
  readonly certainty: Certainty;
  readonly symbols: Set<string>;
}

export function hitAt({ file, line }: Place, certainty: Certainty): Hit {
  return { file, line, certainty, symbols: new Set() };
}
