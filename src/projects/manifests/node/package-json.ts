import semver from 'semver';
import { z } from 'zod';
import { anyVersionOf, type DependencyFile, type Requirement, readStructured, tableOf } from '../dependency.js';
import { WorkspaceFields, type WorkspaceSettings, workspaceSettings } from './workspace.js';

export interface PackageJson {
  name: string | undefined;
  requirements: Requirement[];
  /** `pnpm`, from `"packageManager": "pnpm@9.1.0"`. */
  packageManager: string | undefined;
  workspace: WorkspaceSettings;
}

// file:sdks/local, link:../sdk, ../sdk
const LOCAL_PATH = /^(?:file:|link:|portal:|(?=\.{0,2}\/))(.*)/;

export function sectionsOf<T>(entry: z.ZodType<T>) {
  const section = tableOf(entry);
  return z.object({
    dependencies: section,
    devDependencies: section,
    optionalDependencies: section,
    peerDependencies: section,
  });
}

/** Where a package is in several sections, `peerDependencies` counts least: it only says what may be installed. */
export function entriesOf<T>(sections: z.infer<ReturnType<typeof sectionsOf<T>>>): [string, T][] {
  const { peerDependencies, devDependencies, dependencies, optionalDependencies } = sections;
  return Object.entries({ ...peerDependencies, ...devDependencies, ...dependencies, ...optionalDependencies });
}

export const Sections = sectionsOf(z.string().trim());

const OptionalText = z.string().optional().catch(undefined);
const Fields = Sections.extend({ ...WorkspaceFields.shape, name: OptionalText, packageManager: OptionalText });

export function readPackageJson(file: DependencyFile): PackageJson {
  const fields = readStructured(file, JSON.parse, Fields);
  return {
    name: fields.name,
    requirements: entriesOf(fields).map(([key, specifier]) => npmRequirement(key, specifier)),
    packageManager: fields.packageManager?.split('@')[0],
    workspace: workspaceSettings(fields),
  };
}

export function npmRequirement(key: string, specifier: string): Requirement {
  // `"aws6": "npm:@pulumi/aws@^6"` installs one package under another name.
  const [, name = key, range = name === key ? specifier : ''] =
    /^npm:((?:@[^/]+\/)?[a-z][^@]*)(?:@(.*))?$/i.exec(specifier) ?? [];
  const base = { ...anyVersionOf(name.toLowerCase()), key, range: range.replace(/^npm:/, '') };
  const local = range.startsWith('workspace:') ? null : LOCAL_PATH.exec(range)?.[1];
  if (local !== undefined) return { ...base, local };
  // A tag such as `latest`, or a URL, says nothing of the version.
  const valid = semver.validRange(base.range, { loose: true });
  if (!valid || valid === '*') return base;
  const lowest = semver.minVersion(valid)?.version ?? '0.0.0';
  return {
    ...base,
    lowest: lowest === '0.0.0' ? null : lowest,
    isPinned: semver.valid(valid) !== null,
    allows: (version) => semver.satisfies(version, valid, { includePrerelease: true }),
  };
}
