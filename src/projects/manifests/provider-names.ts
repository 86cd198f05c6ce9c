import { ECOSYSTEMS } from '../../ecosystems/ecosystems.js';
import type { PackageRef } from '../../ecosystems/package.js';

/** Pulumi's core SDK and its libraries for policies and secrets, which have a provider's kind of name: `@pulumi/policy`. */
const LIBRARIES =
  /^pulumi$|^(@pulumi\/|pulumi-)(pulumi|policy|query|esc-sdk|awsguard|compliance-policy-.+|.+-policies)$/;

/** Goes by the name alone, since a manifest says nothing else about a package. */
export function looksLikeProvider({ registry, name }: PackageRef): boolean {
  // Some publishers put their own name first: `upstash-pulumi`.
  return ECOSYSTEMS[registry].providerName.test(`${name}-`) && !isPulumiLibrary(name);
}

export function isPulumiLibrary(name: string): boolean {
  return LIBRARIES.test(name);
}
