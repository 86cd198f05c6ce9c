import { posix } from 'node:path';
import type { RegistryName } from '../../../ecosystems/ecosystems.js';
import { anyVersionOf, type Stated } from '../../manifests/dependency.js';
import { type PulumiPackage, readPulumiProject } from '../../manifests/pulumi-yaml.js';
import { twinRequirement } from '../../manifests/twins/twin.js';
import { generatedSdkIn, sdkFolder, sdkName } from '../generated-sdks.js';
import type { ManifestFiles } from '../manifest-files.js';
import type { Level } from './setup.js';

/** A YAML program has no other manifest. Each mention is a setup, so that two which disagree are found out. */
export function yamlLevels(files: ManifestFiles, start: string): Level[] {
  const around = files.projectAround(start);
  if (!around) return [];
  const generated = new Set(around.packages.filter(({ isGenerated }) => isGenerated).map(({ name }) => name));
  const setups = [around.file, ...files.named(start, 'Main.yaml', 'Main.json')].flatMap((file) =>
    // A file that cannot be read is reported with the project, or with its program.
    (files.read(file, readPulumiProject, [])?.packages ?? [])
      .filter(({ name }) => !generated.has(name))
      .map(({ name, version = '' }) => ({ requirements: [{ ...twinRequirement(name, version), file }], gaps: [] })),
  );
  return [{ folder: posix.dirname(around.file), setups }];
}

/** The packages whose SDKs `pulumi install` generates, whether or not it has run. */
export function generatedLevels(files: ManifestFiles, start: string, registry: RegistryName): Level[] {
  const around = files.projectAround(start);
  if (!around) return [];
  const folder = posix.dirname(around.file);
  const stated = ({ name, version }: PulumiPackage): Stated => {
    const local = sdkFolder(files, folder, name);
    const requirement = anyVersionOf(generatedSdkIn(files, local)?.ref.name ?? sdkName(registry, name));
    return { ...requirement, file: around.file, local, lowest: version?.replace(/^v/, '') ?? null };
  };
  const requirements = around.packages.filter(({ isGenerated }) => isGenerated).map(stated);
  return [{ folder, setups: [{ requirements, gaps: [] }] }];
}
