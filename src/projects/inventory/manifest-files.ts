import { isAbsolute, join, posix, resolve } from 'node:path';
import { groupBy, remember } from '../../support/collections.js';
import { codeOf, InputError } from '../../support/errors.js';
import { capitalised } from '../../support/words.js';
import type { DependencyFile } from '../manifests/dependency.js';
import { readPackageJson } from '../manifests/node/package-json.js';
import { PROJECT_FILES, type PulumiManifest, readPulumiProject } from '../manifests/pulumi-yaml.js';
import type { ProjectFiles } from '../program/files.js';
import type { FolderEntry } from '../source.js';
import type { Gap } from './project.js';

export type ListedFolder = Pick<ProjectFiles, 'source' | 'folder' | 'paths'>;

type Reader<T> = (file: DependencyFile) => T;

/**
 * The manifests and lockfiles in and above a folder, each parsed once. Paths are relative to that folder. Files that git
 * ignores count too, since the package manager reads them all the same.
 */
export class ManifestFiles {
  readonly #entries = new Map<string, FolderEntry[]>();
  readonly #parsed = new Map<Reader<unknown>, Map<string, { value: unknown } | Gap>>();

  #nodePackages: Map<string | undefined, string[]> | undefined;

  constructor(private readonly files: ListedFolder) {}

  /** Empty for a folder that is missing. One that cannot be listed is reported with the project's code. */
  entriesIn(folder: string): FolderEntry[] {
    return remember(this.#entries, folder, () => {
      try {
        return this.files.source.list(this.#inSource(folder));
      } catch (error) {
        if (!codeOf(error)) throw error;
        return [];
      }
    });
  }

  /** The paths of the folder's files that have one of these names, in the order of the names. */
  named(folder: string, ...names: string[]): string[] {
    const entries = this.entriesIn(folder);
    return names.filter((name) => entries.some((entry) => entry.name === name)).map((name) => posix.join(folder, name));
  }

  matching(folder: string, pattern: RegExp): string[] {
    const files = this.entriesIn(folder).filter(({ name, isFolder }) => !isFolder && pattern.test(name));
    return files.map(({ name }) => posix.join(folder, name)).sort();
  }

  /** The folder and those above it, as far as the top of its repository. */
  upFrom(folder: string): string[] {
    const parent = posix.join(folder, '..');
    const isTop =
      this.named(folder, '.git').length > 0 ||
      resolve(this.#inSource(parent)) === resolve(this.#inSource(folder)) ||
      (parent.startsWith('..') && this.entriesIn(parent).length === 0);
    return isTop ? [folder] : [folder, ...this.upFrom(parent)];
  }

  /** The path from one folder down to another, even if the first is above the listed one. */
  between(outer: string, inner: string): string {
    const [from, to] = [outer, inner].map((folder) => resolve(this.#inSource(folder)).replaceAll('\\', '/'));
    return posix.relative(from ?? '', to ?? '') || '.';
  }

  /** A path that a file in `folder` states, in the one spelling that the inventory has for it. */
  join(folder: string, path: string): string {
    return this.between('.', isAbsolute(path) ? path : posix.join(folder, path));
  }

  /** Undefined for a file that cannot be read, which is then added to `gaps`. */
  read<T>(path: string, reader: Reader<T>, gaps: Gap[]): T | undefined {
    const byPath = remember(this.#parsed, reader, () => new Map());
    const result = remember(byPath, path, () => {
      try {
        return { value: reader({ source: { read: (file) => this.files.source.read(this.#inSource(file)) }, path }) };
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        return { file: path, reason: reasonFrom(error.message, path) };
      }
    });
    if ('value' in result) return result.value as T;
    gaps.push(result);
    return undefined;
  }

  /** The project that code in the folder belongs to. */
  projectAround(folder: string): (PulumiManifest & { file: string }) | undefined {
    const [file] = this.upFrom(folder).flatMap((each) => this.named(each, ...PROJECT_FILES));
    const project = file && this.read(file, readPulumiProject, []);
    return project ? { ...project, file } : undefined;
  }

  /** The folders whose `package.json` has this name. */
  foldersOfNodePackage(name: string): string[] {
    this.#nodePackages ??= groupBy(
      this.files.paths.filter((path) => posix.basename(path) === 'package.json'),
      (path) => this.read(path, readPackageJson, [])?.name,
    );
    return this.#nodePackages.get(name)?.map((path) => posix.dirname(path)) ?? [];
  }

  #inSource(path: string): string {
    return isAbsolute(path) ? path : join(this.files.folder, path);
  }
}

/** A gap is shown after its file's path, so `a.txt is empty.` becomes `It is empty`, and `a.txt, line 3, is…` `Line 3 is…`. */
function reasonFrom(message: string, path: string): string {
  const words = message.replace(/\.$/, '').split(' ');
  if (words[0] === `${path},` && words[1] === 'line') return `Line ${words.slice(2).join(' ').replace(',', '')}`;
  const isPath = (word: string) => word.replace(/[.,:]$/, '') === path;
  return capitalised(words.map((word) => (isPath(word) ? word.replace(path, 'it') : word)).join(' '));
}
