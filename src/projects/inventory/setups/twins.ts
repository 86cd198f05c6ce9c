// The runtimes whose packages are known by their twins on npm.
import { posix } from 'node:path';
import type { DependencyFile, Requirement } from '../../manifests/dependency.js';
import { PROJECT_FILES } from '../../manifests/pulumi-yaml.js';
import { readDotnetProject } from '../../manifests/twins/dotnet.js';
import { readGoMod } from '../../manifests/twins/go-mod.js';
import { readGradleScript, readPom } from '../../manifests/twins/java.js';
import type { ManifestFiles } from '../manifest-files.js';
import type { Gap } from '../project.js';
import { type Level, type Setup, statedIn } from './setup.js';

type Format = [name: RegExp, read: (file: DependencyFile) => Requirement[]];

export function goLevels(files: ManifestFiles, start: string): Level[] {
  return nearest(files, start, [[/^go\.mod$/, readGoMod]]);
}

const JAVA: Format[] = [
  [/^pom\.xml$/, readPom],
  [/^build\.gradle(\.kts)?$/, readGradleScript],
];

/** In a build of several modules, the program is in a subfolder, and its parent may hold the versions. */
export function javaLevels(files: ManifestFiles, start: string): Level[] {
  const subfolders = files.entriesIn(start).flatMap(({ name, isFolder }) => (isFolder ? posix.join(start, name) : []));
  const modules = subfolders.filter((folder) => files.named(folder, ...PROJECT_FILES).length === 0);
  const setups = [start, ...modules].flatMap((folder) => setupsIn(files, folder, JAVA));
  return setups.length > 0 ? [{ folder: start, setups }] : nearest(files, start, JAVA);
}

/** A reference without a version takes it from the nearest `Directory.Packages.props`. */
export function dotnetLevels(files: ManifestFiles, start: string): Level[] {
  const [central] = nearest(files, start, [[/^Directory\.Packages\.props$/i, readDotnetProject]]).flatMap(
    ({ setups }) => setups,
  );
  const withCentral = ({ requirements, gaps }: Setup): Setup => ({
    requirements: requirements.map(
      (own) => central?.requirements.find(({ name }) => name === own.name && own.range === '') ?? own,
    ),
    gaps: [...gaps, ...(central?.gaps ?? [])],
  });
  return nearest(files, start, [[/\.(cs|fs|vb)proj$/, readDotnetProject]]).map(({ folder, setups }) => ({
    folder,
    setups: setups.map(withCentral),
  }));
}

function setupsIn(files: ManifestFiles, folder: string, formats: Format[]): Setup[] {
  return formats.flatMap(([name, read]) =>
    files.matching(folder, name).map((file) => {
      const gaps: Gap[] = [];
      return { requirements: statedIn(files, file, files.read(file, read, gaps)), gaps };
    }),
  );
}

function nearest(files: ManifestFiles, start: string, formats: Format[]): Level[] {
  for (const folder of files.upFrom(start)) {
    const setups = setupsIn(files, folder, formats);
    if (setups.length > 0) return [{ folder, setups }];
  }
  return [];
}
