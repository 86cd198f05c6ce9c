import type { Certainty, Site } from '../../report/report.js';
import type { Place } from '../program/expression.js';

/** A line of the program that a finding concerns. */
export interface Hit extends Place {
  readonly certainty: Certainty;
  /** The finding's sites that the line uses. None where the finding concerns any use of the package. */
  readonly sites: readonly Site[];
}

/** A line that may depend on a file of the package which could not be analysed. */
export interface UnanalysedUse extends Place {
  /** What it takes from that file, as far as is known. */
  readonly names: readonly string[];
}
