import { InputError } from '../support/errors.js';
import { normalizeName, type PackageRef, packageRef, type RegistryName } from './package.js';

/** What a user's word for a package stands for. A provider's refs are its npm package, then its PyPI one. */
export type PackageSpec =
  | { kind: 'package'; refs: [PackageRef] }
  | { kind: 'provider'; refs: [PackageRef, PackageRef] }
  | { kind: 'pattern'; registry: RegistryName; pattern: string };

const VALID_NAME: Record<RegistryName, RegExp> = {
  npm: /^(@[a-z0-9][\w.-]*\/)?[a-z0-9*][\w.*-]*$/,
  pypi: /^[a-z0-9*]([a-z0-9*-]*[a-z0-9*])?$/,
};

const FORMS = 'Write it as npm:@pulumi/aws, pypi:pulumi-aws, aws, or a pattern such as npm:@pulumiverse/*.';

export function parsePackageSpec(text: string): PackageSpec {
  const [, prefix, rest = ''] = /^(?:(npm|pypi)\s*:\s*)?(.*)$/s.exec(text.trim().toLowerCase()) ?? [];
  const registry = prefix === 'npm' || prefix === 'pypi' ? prefix : impliedRegistry(rest);
  if (!registry) {
    if (!/^[a-z0-9]([\w-]*[a-z0-9])?$/.test(rest)) throw new InputError(`"${text}" is not a package. ${FORMS}`);
    const provider = rest.replaceAll('_', '-');
    return {
      kind: 'provider',
      refs: [packageRef('npm', `@pulumi/${provider}`), packageRef('pypi', `pulumi-${provider}`)],
    };
  }
  const name = normalizeName(registry, rest);
  if (name.length > 214 || !VALID_NAME[registry].test(name)) {
    throw new InputError(`"${text}" is not a package. ${FORMS}`);
  }
  if (!name.includes('*')) return { kind: 'package', refs: [{ registry, name }] };
  return { kind: 'pattern', registry, pattern: name };
}

function impliedRegistry(name: string): RegistryName | undefined {
  if (name.startsWith('@')) return 'npm';
  return /^pulumi(verse)?[-_.]/.test(name) ? 'pypi' : undefined;
}

/** Whether `text` fits a pattern in which `*` stands for any run of characters. */
export function matchesPattern(pattern: string, text: string): boolean {
  const [head = '', ...parts] = pattern.split('*');
  const tail = parts.pop();
  if (tail === undefined) return text === head;
  if (!text.startsWith(head)) return false;
  let position = head.length;
  for (const part of parts) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - tail.length >= position && text.endsWith(tail);
}

export function specCovers(spec: PackageSpec, { registry, name }: PackageRef): boolean {
  if (spec.kind === 'pattern') return spec.registry === registry && matchesPattern(spec.pattern, name);
  return spec.refs.some((ref) => ref.registry === registry && ref.name === name);
}
