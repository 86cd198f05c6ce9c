import { PackageURL, UrlConverter } from '@socketregistry/packageurl-js';
import type { RegistryName } from '../ecosystems/ecosystems.js';
import type { PackageRef } from '../ecosystems/package.js';

/** The library knows each public registry's address by its Package URL type, and links to some page of a package. */
const WEBSITES: Record<RegistryName, { purlType: string; releasePage(link: string, version: string): string }> = {
  npm: { purlType: 'npm', releasePage: (link) => link },
  // The library links to the project, whose releases are one level below.
  pypi: { purlType: 'pypi', releasePage: (link, version) => `${link}${version}/` },
};

/** `7.0.0-alpha.1+abc` or `1!2.0`: nothing that could break out of a link. */
const SAFE_VERSION = /^\w[\w.+!-]*$/;
/** `@pulumi/aws` as `@pulumi` and `aws`; the scope is optional. */
const SCOPE_AND_NAME = /^(?:(@[\w.-]+)\/)?(\w[\w.-]*)$/;

/** The release's page on the public registry's website. Null for a name or version that it could not have. */
export function packagePageUrl({ registry, name }: PackageRef, version: string): string | null {
  if (!SAFE_VERSION.test(version)) return null;
  const [, scope, bareName] = SCOPE_AND_NAME.exec(name) ?? [];
  const { purlType, releasePage } = WEBSITES[registry];
  try {
    const purl = new PackageURL(purlType, scope, bareName, version, undefined, undefined);
    const link = UrlConverter.toRepositoryUrl(purl)?.url;
    return link ? releasePage(link, version) : null;
  } catch {
    return null;
  }
}

/** The public Python index: the folder above any project's page of files. */
export function publicPythonIndex(): string {
  const anyProject = new PackageURL('pypi', undefined, 'pip', '1', undefined, undefined);
  return new URL('..', UrlConverter.toDownloadUrl(anyProject)?.url).href;
}
