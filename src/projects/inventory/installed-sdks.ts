// Where no lockfile says what a package builds on, an installed copy can still tell that it is a provider.
import { posix } from 'node:path';
import type { RegistryName } from '../../ecosystems/ecosystems.js';
import type { PackageRef } from '../../ecosystems/package.js';
import { generatedSdkIn } from './generated-sdks.js';
import type { ManifestFiles } from './manifest-files.js';

const IS_INSTALLED_SDK: Record<RegistryName, (files: ManifestFiles, folder: string, name: string) => boolean> = {
  npm(files, folder, name) {
    // Some SDKs are published with their code in `bin`.
    const installed = posix.join(folder, 'node_modules', name);
    return [installed, posix.join(installed, 'bin')].some((each) => generatedSdkIn(files, each));
  },
  pypi(files, folder, name) {
    const libraries = files.named(folder, 'venv', '.venv').flatMap((environment) => {
      const [unix, windows] = [posix.join(environment, 'lib'), posix.join(environment, 'Lib')];
      return [windows, ...files.entriesIn(unix).map((python) => posix.join(unix, python.name))];
    });
    const module = name.replaceAll('-', '_');
    return libraries.some((each) => files.named(posix.join(each, 'site-packages', module), 'pulumi-plugin.json')[0]);
  },
};

export function isInstalledSdk(files: ManifestFiles, folder: string, { registry, name }: PackageRef): boolean {
  return files.upFrom(folder).some((each) => IS_INSTALLED_SDK[registry](files, each, name));
}
