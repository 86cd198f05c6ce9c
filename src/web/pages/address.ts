import { type PackageRef, packageRef, REGISTRY_NAMES } from '../../packages/package.js';

export type Form = 'html' | 'json' | 'patch';

/** `/npm/@pulumi/aws`, then up to two versions. */
export interface Address {
  ref: PackageRef;
  versions: string[];
}

export function formOf(path: string): Form {
  if (path.split('/').length < 5) return 'html';
  if (path.endsWith('.json')) return 'json';
  return path.endsWith('.patch') ? 'patch' : 'html';
}

/** Null for a path that names no package. */
export function parseAddress(path: string): Address | null {
  const form = formOf(path);
  const [first, ...segments] = (form === 'html' ? path : path.slice(0, -form.length - 1)).split('/').filter(Boolean);
  const registry = REGISTRY_NAMES.find((name) => name === first?.toLowerCase());
  const name = segments.splice(0, segments[0]?.startsWith('@') ? 2 : 1).join('/');
  if (!registry || !/^[\w@/.~-]{1,214}$/.test(name) || segments.length > 2) return null;
  return { ref: packageRef(registry, name), versions: segments };
}
