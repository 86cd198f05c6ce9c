// How prose names a resource, function or property. It is written for Terraform or for any of Pulumi's languages, and
// only sometimes translated, so one resource may be `aws.s3.Bucket`, `s3.Bucket`, `Bucket` or `aws_s3_bucket`.

export interface Subject {
  kind: 'resource' | 'function' | 'property';
  module: string;
  name: string;
}

/** `aws_s3_bucket`, which captures what follows the provider's name. */
const TERRAFORM_NAME = /^(?:data\.)?[a-z0-9]+_([a-z0-9_]+)$/;

/** The same for `ipv6Cidr`, `IPv6CIDR` and `ipv6_cidr`. */
export function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, '');
}

export function mayReferTo(reference: string, { kind, module, name }: Subject): boolean {
  if (kind === 'property') return lettersOf(reference) === lettersOf(name);
  const parts = reference.split(/[./:]/).map(lettersOf);
  if (parts.pop() === lettersOf(name)) return mayQualify(parts, module, name);
  // Terraform's name, half translated: `s3Bucket`.
  if (lettersOf(reference) === lettersOf(module + name)) return true;
  const terraformName = TERRAFORM_NAME.exec(reference)?.[1];
  if (terraformName === undefined) return false;
  const noun = kind === 'function' ? name.replace(/^get/, '') : name;
  return [noun, module + noun].map(lettersOf).includes(lettersOf(terraformName));
}

/** A token adds `index` for the top module, and the name of the file: `acme.index/box.Box`. */
function mayQualify(qualifiers: string[], module: string, name: string): boolean {
  const parts = qualifiers.at(-1) === lettersOf(name) && qualifiers.length > 2 ? qualifiers.slice(0, -1) : qualifiers;
  const [first = '', ...rest] = parts.filter((part) => part !== 'index');
  // The provider's name may come first.
  return parts.length === 0 || [first + rest.join(''), rest.join('')].includes(lettersOf(module));
}
