import { PackageURL, UrlConverter } from '@socketregistry/packageurl-js';
import type { PackageRef } from '../ecosystems/package.js';

/** The release's page on the public registry's website. Null for a name or version that it could not have. */
export function packagePageUrl({ registry, name }: PackageRef, version: string): string | null {
  if (!/^\w[\w.+!-]*$/.test(version)) return null;
  const [, scope, bareName] = /^(?:(@[\w.-]+)\/)?(\w[\w.-]*)$/.exec(name) ?? [];
  try {
    const purl = new PackageURL(registry, scope, bareName, version, undefined, undefined);
    const page = UrlConverter.toRepositoryUrl(purl)?.url ?? null;
    // The library links to a PyPI project, whose releases are one level below.
    return page && registry === 'pypi' ? `${page}${version}/` : page;
  } catch {
    return null;
  }
}

/** The public Python index: the folder above any project's page of files. */
export function publicPythonIndex(): string {
  const anyProject = new PackageURL('pypi', undefined, 'pip', '1', undefined, undefined);
  return new URL('..', UrlConverter.toDownloadUrl(anyProject)?.url).href;
}
