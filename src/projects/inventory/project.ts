// What the inventory says of a repository. All paths are relative to the folder that was listed.
import type { PackageRef } from '../../ecosystems/package.js';
import type { Program } from '../program/program.js';

export interface Project {
  /** `.` for the listed folder itself. */
  path: string;
  name: string;
  /** As `Pulumi.yaml` spells it, such as `nodejs` or `go`; `unknown` where it does not say. */
  runtime: string;
  /** What puts the versions in doubt: a file that cannot be read, or files that disagree. */
  gaps: Gap[];
  /** Null where programs of the runtime are not read. */
  program: Program | null;
  /** A package is here twice if the project uses two versions of it. */
  packages: UsedPackage[];
  /** The `pulumi` SDK in use. */
  core: { version: string; exact: boolean } | null;
}

export interface Gap {
  file: string;
  reason: string;
}

export interface VersionInUse {
  /** Null where no file gives a version. */
  current: string | null;
  /** The file that gave it. */
  source: string | null;
  /** False for a guess, such as a range's lower bound. */
  exact: boolean;
  /** Where the SDK is, if it is generated into the repository. It is absent until `pulumi install` has run. */
  folder?: string;
  /** A sentence on a lockfile that was not believed. */
  note?: string;
}

export interface UsedPackage extends VersionInUse {
  /** For a Go, .NET, Java or YAML project, the provider's package on npm. */
  ref: PackageRef;
  /** The project's other providers that depend on it. `range` is null where the lockfile does not record one. */
  requiredBy: { ref: PackageRef; version: string; range: string | null }[];
  /** Where the version was looked up, so that another commit can be asked the same. */
  origins: Origin[];
}

export interface Origin {
  /** The folder of the code that uses the package. */
  folder: string;
  /** The name under which that code gets it. */
  key: string;
}
