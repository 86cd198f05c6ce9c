// The SDKs that `pulumi package add` generates into a repository.
import { posix } from 'node:path';
import { z } from 'zod';
import { ECOSYSTEMS, type RegistryName } from '../../ecosystems/ecosystems.js';
import { type PackageRef, packageRef } from '../../ecosystems/package.js';
import { parseVersion } from '../../ecosystems/version.js';
import { type DependencyFile, readStructured } from '../manifests/dependency.js';
import type { ManifestFiles } from './manifest-files.js';

export interface GeneratedSdk {
  ref: PackageRef;
  folder: string;
  version: string | null;
  /** The file that gives the version. */
  source: string;
}

const Versioned = z.object({ version: z.string().optional() });
/** For a provider that is bridged on the fly, `version` is the bridge's. */
const Plugin = Versioned.extend({
  resource: z.literal(true),
  parameterization: Versioned.optional(),
  extensionParameterization: Versioned.optional(),
});
const SdkPackageJson = Versioned.extend({ name: z.string(), pulumi: Plugin });

const readSdkPackageJson = (file: DependencyFile) => readStructured(file, JSON.parse, SdkPackageJson);
const readPluginJson = (file: DependencyFile) => readStructured(file, JSON.parse, Plugin);

const SDKS = 'sdks';

/** Where Pulumi puts a project's SDK for a package: `sdks/network`, or with a namespace `sdks/acme-network`. */
export function sdkFolder(files: ManifestFiles, project: string, provider: string): string {
  const names = files.entriesIn(posix.join(project, SDKS)).map(({ name }) => name);
  const found = names.includes(provider) ? provider : names.find((name) => name.endsWith(`-${provider}`));
  return posix.join(project, SDKS, found ?? provider);
}

export function isInSdks(folder: string): boolean {
  return posix.basename(posix.dirname(folder)) === SDKS;
}

/** What Pulumi calls the SDK, unless the provider has a name of its own for it. */
export function sdkName(registry: RegistryName, provider: string): string {
  return packageRef(registry, ECOSYSTEMS[registry].officialPrefix + provider).name;
}

export function generatedSdkIn(files: ManifestFiles, folder: string): GeneratedSdk | undefined {
  const sdk = (registry: RegistryName, name: string, version: string | undefined, source: string) => ({
    ref: packageRef(registry, name),
    folder,
    version: version && parseVersion(registry, version) ? version.replace(/^v/, '') : null,
    source,
  });
  const [packageJson] = files.named(folder, 'package.json');
  if (packageJson && files.named(folder, 'utilities.ts', 'utilities.js').length > 0) {
    const fields = files.read(packageJson, readSdkPackageJson, []);
    if (fields) return sdk('npm', fields.name, fields.version, packageJson);
  }
  if (files.named(folder, 'pyproject.toml', 'setup.py').length === 0) return undefined;
  for (const { name } of files.entriesIn(folder).filter(({ isFolder }) => isFolder)) {
    const [pluginJson, utilities] = files.named(posix.join(folder, name), 'pulumi-plugin.json', '_utilities.py');
    const plugin = pluginJson && utilities && files.read(pluginJson, readPluginJson, []);
    if (plugin)
      return sdk(
        'pypi',
        name,
        (plugin.parameterization ?? plugin.extensionParameterization ?? plugin).version,
        pluginJson,
      );
  }
  return undefined;
}
