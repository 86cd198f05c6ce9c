/** Least severe first. */
export const SEVERITIES = ['info', 'warning', 'breaking'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Programs write inputs and read outputs, so one change can break the first and be harmless to the second. */
export type Side = 'input' | 'output';

export function isAtLeast(severity: Severity, floor: Severity): boolean {
  return SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(floor);
}
