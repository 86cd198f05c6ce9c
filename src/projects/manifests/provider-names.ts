import type { PackageRef, RegistryName } from '../../packages/package.js';

const PROVIDER_SHAPES: Record<RegistryName, RegExp> = {
  npm: /^@pulumi(verse)?\/|^@[^/]+\/pulumi|(^|[/-])pulumi(verse)?-/,
  pypi: /(^|-)pulumi(verse)?-/,
};

/** Pulumi's core SDK and its libraries for policies and secrets, which have a provider's kind of name. */
const LIBRARIES = /^(@pulumi\/|pulumi-)(pulumi|policy|query|esc-sdk|awsguard|compliance-policy-.+|.+-policies)$/;

/** Goes by the name alone, since a manifest says nothing else about a package. */
export function looksLikeProvider({ registry, name }: PackageRef): boolean {
  return PROVIDER_SHAPES[registry].test(name) && !LIBRARIES.test(name);
}
