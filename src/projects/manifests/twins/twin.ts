// Go, .NET, Java and YAML programs use the same providers as Node's, at the same versions, so npm's package stands in.
import type { Requirement } from '../dependency.js';
import { npmRequirement } from '../node/package-json.js';

/** `range` is in npm's spelling. Anything else leaves the version unknown. */
export function twinRequirement(provider: string, range: string, publisher = 'pulumi'): Requirement {
  return npmRequirement(`@${publisher}/${provider}`, /^[\w.*>=+-]*$/.test(range) ? range : '');
}

/** The notation of NuGet and Maven in npm's: `[6.1.0]` is a pin, `[6.1,7)` has a lower bound and `(,7]` has none. */
export function fromInterval(text: string): string {
  const [, lower = text, comma] = /^[[(]\s*([^,\])\s]*)\s*(,)?/.exec(text) ?? [];
  return comma && lower ? `>=${lower}` : lower;
}
