export const REGISTRY_NAMES = ['npm', 'pypi'] as const;
export type RegistryName = (typeof REGISTRY_NAMES)[number];

export const REGISTRY_LABELS: Record<RegistryName, string> = { npm: 'npm', pypi: 'PyPI' };

/** One package on one registry, under its normalised name. */
export interface PackageRef {
  registry: RegistryName;
  name: string;
}

/** PyPI treats letter case and runs of `-_.` as the same name (PEP 503). */
export function normalizeName(registry: RegistryName, name: string): string {
  const lower = name.trim().toLowerCase();
  return registry === 'pypi' ? lower.replace(/[-_.]+/g, '-') : lower;
}

export function packageRef(registry: RegistryName, name: string): PackageRef {
  return { registry, name: normalizeName(registry, name) };
}

/** `npm:@pulumi/aws`: how users write a package, and how it is stored. */
export function packageId({ registry, name }: PackageRef): string {
  return `${registry}:${name}`;
}

/** What people call the package: `aws` for `@pulumi/aws` and `pulumi-aws`, otherwise its name. */
export function shortName({ registry, name }: PackageRef): string {
  return name.replace(registry === 'npm' ? /^@pulumi\// : /^pulumi-/, '');
}
