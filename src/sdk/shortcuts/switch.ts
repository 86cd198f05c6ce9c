// An SDK can have 100 MB of source, of which a release changes little. The `shortcuts/` folders hold all that avoids
// parsing the rest. A shortcut may say "unchanged", "here is the span" or "this is what the parser would read", or
// give no answer. It never decides a verdict: a report is the same without them, which a test checks.

let enabled = true;

/** Fences a shortcut. It answers undefined where it does not apply, and the caller then takes the long way. */
export function shortcut<Args extends unknown[], Answer>(
  attempt: (...args: Args) => Answer | undefined,
): (...args: Args) => Answer | undefined {
  return (...args) => (enabled ? attempt(...args) : undefined);
}

/** For tests and measurements. No shortcut answers anywhere in the process until the work is done. */
export async function withoutShortcuts<Result>(work: () => Promise<Result>): Promise<Result> {
  enabled = false;
  try {
    return await work();
  } finally {
    enabled = true;
  }
}
