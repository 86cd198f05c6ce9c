// The packages that code in one folder gets.

import { posix } from 'node:path';
import { type PackageRef, packageRef } from '../../ecosystems/package.js';
import { parseAnyVersion } from '../../ecosystems/version.js';
import type { Stated } from '../manifests/dependency.js';
import { answerOf, bestOf, type VersionAnswer } from './answers.js';
import { generatedSdkIn, isInSdks } from './generated-sdks.js';
import type { ManifestFiles } from './manifest-files.js';
import type { Gap, VersionInUse } from './project.js';
import type { Runtime } from './runtimes.js';
import { generatedLevels } from './setups/pulumi.js';
import type { Level, Setup } from './setups/setup.js';

export interface Installed {
  ref: PackageRef;
  version: VersionInUse;
  requires: VersionAnswer['requires'];
  /** Set where the folder's files disagree about the version. */
  dispute?: Gap;
  basis?: VersionAnswer['basis'];
  leeway?: VersionAnswer['leeway'];
}

export interface Lookup {
  /** `own code` is a folder of the repository that people wrote, and so no provider's SDK. */
  found: Installed | 'own code' | undefined;
  /** The files that were asked and could not be read. */
  gaps: Gap[];
}

// a.tgz, a.tar.gz, a.whl
const ARCHIVE = /\.(tgz|tar\.gz|whl|zip)$/;

export class Installation {
  /** The folder of the nearest manifest. */
  readonly home: string | undefined;
  /** Nearest first, without the setups of package managers that the project does not use. */
  readonly #levels: Level[];
  readonly #generated: Level[];

  constructor(
    private readonly files: ManifestFiles,
    private readonly runtime: Runtime,
    folder: string,
  ) {
    const tool = files.projectAround(folder)?.tool;
    this.#levels = [...runtime.levels(files, folder)].map((level) => withToolInUse(level, tool ?? level.tool));
    this.#generated = generatedLevels(files, folder, runtime.registry);
    this.home = this.#levels[0]?.folder;
  }

  /** What the nearest manifests ask for, and which of them cannot be read. */
  nearest(): { requirements: Stated[]; gaps: Gap[] } {
    const setups = this.#levels.filter(({ folder }) => folder === this.home).flatMap(({ setups }) => setups);
    return { requirements: requirementsOf(setups), gaps: setups.flatMap(({ gaps }) => gaps) };
  }

  /** Those of them that come from a registry, other than Pulumi's own SDK. */
  publishedNames(): string[] {
    const published = this.nearest().requirements.filter(({ local }) => local === undefined);
    return published.map(({ name }) => name).filter((name) => name !== this.runtime.core);
  }

  /** The packages that `Pulumi.yaml` has SDKs generated for. */
  generated(): Stated[] {
    return requirementsOf(this.#generated.flatMap(({ setups }) => setups));
  }

  /** The names under which the package is installed: its own, and npm's aliases. */
  keysOf(name: string): string[] {
    for (const { setups } of this.#levels) {
      const keys = requirementsOf(setups).flatMap((requirement) => (requirement.name === name ? requirement.key : []));
      if (keys.length > 0) return [...new Set(keys)];
    }
    return [name];
  }

  find(key: string): Lookup {
    const { registry } = this.runtime;
    const gaps: Gap[] = [];
    for (const level of [...this.#levels, ...this.#generated]) {
      gaps.push(...level.setups.flatMap((setup) => setup.gaps));
      const setups = level.setups.filter((setup) => !this.#leavesToRoot(setup, key));
      const answer = bestOf(
        registry,
        setups.flatMap((setup) => answerOf(registry, setup, key) ?? []),
      );
      if (answer) return { found: this.#installed(answer), gaps };
    }
    return { found: undefined, gaps };
  }

  /** What a member only shares with its workspace's root is the root's to answer, whose manifest may ask for it. */
  #leavesToRoot({ requirements, lock }: Setup, key: string): boolean {
    if (!lock || lock.member === '.' || requirements.some((requirement) => requirement.key === key)) return false;
    const [copy] = lock.content.installedFor(lock.member, key);
    const isShared = !copy || lock.content.installedFor('.', key).includes(copy);
    return isShared && this.#levels.some(({ folder }) => folder === posix.dirname(lock.path));
  }

  #installed(answer: VersionAnswer): Installed | 'own code' {
    const { name, current, source, exact, note, local, requires, dispute, basis, leeway } = answer;
    const ref = packageRef(this.runtime.registry, name);
    if (local === undefined) {
      return { ref, version: { current, source, exact, ...(note && { note }) }, requires, dispute, basis, leeway };
    }
    if (local && ARCHIVE.test(local)) {
      const version = { current: null, source, exact: false, note: `It is installed from ${local}` };
      return { ref, version, requires, leeway: { text: posix.basename(local), allows: () => true } };
    }
    const version = local && this.#generatedVersion(this.files.join('.', local), source);
    return version ? { ref, version, requires, dispute: this.#notRegenerated(version) } : 'own code';
  }

  /** A pull request may change the version in `Pulumi.yaml`, and leave the SDK as it was. */
  #notRegenerated({ folder, current }: VersionInUse): Gap | undefined {
    const listed = this.generated().find(({ local }) => local === folder);
    if (!listed?.lowest || !current || parseAnyVersion(listed.lowest)?.key === parseAnyVersion(current)?.key)
      return undefined;
    return {
      file: listed.file,
      reason: `It asks for ${listed.lowest}, but ${folder} holds ${current}. Run pulumi install`,
    };
  }

  #generatedVersion(folder: string, manifest: string): VersionInUse | undefined {
    const sdk = generatedSdkIn(this.files, folder);
    if (sdk) return { current: sdk.version, source: sdk.source, exact: sdk.version !== null, folder };
    const listed = this.generated().find(({ local }) => local === folder);
    if (listed) return { current: listed.lowest, source: listed.file, exact: listed.lowest !== null, folder };
    const isNotYetGenerated = isInSdks(folder) && this.files.entriesIn(folder).length === 0;
    return isNotYetGenerated ? { current: null, source: manifest, exact: false, folder } : undefined;
  }
}

function requirementsOf(setups: Setup[]): Stated[] {
  return setups.flatMap(({ requirements }) => requirements);
}

function withToolInUse(level: Level, tool: string | undefined): Level {
  const setups = level.setups.filter((setup) => tool !== undefined && setup.tool === tool);
  return setups.length > 0 ? { ...level, setups } : level;
}
