// Looks releases up, compares them and assesses projects. Each is done once, and assessments are kept for the next run.
import { join } from 'node:path';
import PQueue from 'p-queue';
import { type ArchiveFile, compareArchives } from '../compare/compare.js';
import { dependenciesOf } from '../compare/manifests/dependencies.js';
import { type PackageRef, packageId, shortName } from '../ecosystems/package.js';
import { assess, type ProjectAssessment, type Subject } from '../projects/assess/assess.js';
import { createArchiveCache } from '../registries/archive-cache.js';
import { chooseFiles } from '../registries/artifacts.js';
import { requireReleases } from '../registries/lookup.js';
import type { ListedRelease, Registries, ReleaseFile } from '../registries/registry.js';
import { remember } from '../support/collections.js';
import { InputError, OutageError } from '../support/errors.js';
import { redact } from '../support/secrets.js';
import { openResultCache, type ResultCache } from './result-cache.js';

export interface ReleasePair {
  ref: PackageRef;
  from: ListedRelease;
  to: ListedRelease;
}

export function pairId({ ref, from, to }: ReleasePair): string {
  return `${packageId(ref)} ${from.version} ${to.version}`;
}

export class Assessor {
  /** What failed for now, and may work in a later run. */
  readonly outages = new Set<string>();
  readonly results: ResultCache;
  readonly #archives;
  readonly #listings = new Map<string, Promise<ListedRelease[]>>();
  readonly #dependencies = new Map<string, Promise<Record<string, string>>>();
  /** Downloads run side by side. Comparisons take turns, since one can need hundreds of megabytes. */
  readonly #turns = new PQueue({ concurrency: 1 });

  constructor(
    private readonly registries: Registries,
    cacheFolder: string,
    private readonly showProgress: (step: string) => void,
  ) {
    this.#archives = createArchiveCache(join(cacheFolder, 'archives'));
    this.results = openResultCache(join(cacheFolder, 'results'));
  }

  releasesOf(ref: PackageRef): Promise<ListedRelease[]> {
    return remember(this.#listings, packageId(ref), async () => {
      this.showProgress(`Looking up ${ref.name}`);
      return requireReleases(this.registries[ref.registry], ref.name);
    });
  }

  /** One assessment for each subject, from one comparison. */
  async assessAll({ ref, from, to }: ReleasePair, subjects: Subject[]): Promise<ProjectAssessment[]> {
    const files = chooseFiles(ref.registry, from.files, to.files);
    const keyOf = ({ program, ...facts }: Subject) => [packageId(ref), files.map(identityOf), program?.digest, facts];
    const kept = await Promise.all(subjects.map((subject) => this.results.read<ProjectAssessment>(keyOf(subject))));
    if (kept.every((assessment) => assessment !== undefined)) return kept;

    const archives = await Promise.all([this.#download(ref, files[0]), this.#download(ref, files[1])]);
    return this.inTurn(`Comparing ${shortName(ref)} ${from.version} with ${to.version}`, async () => {
      const comparison = await compareArchives(...archives);
      const assessments: ProjectAssessment[] = [];
      for (const [index, subject] of subjects.entries()) {
        const assessment = kept[index] ?? (await assess(comparison, subject));
        if (!kept[index]) await this.results.write(keyOf(subject), assessment);
        assessments.push(assessment);
      }
      return assessments;
    });
  }

  archiveOf(ref: PackageRef, { files }: ListedRelease): Promise<ArchiveFile> {
    return this.#download(ref, chooseFiles(ref.registry, files, files)[0]);
  }

  /** The ranges that a release asks for, by package name. */
  dependenciesOf(ref: PackageRef, release: ListedRelease): Promise<Record<string, string>> {
    return remember(this.#dependencies, `${packageId(ref)} ${release.version}`, async () => {
      const key = [packageId(ref), release.files.map(identityOf)];
      const kept = await this.results.read<Record<string, string>>(key);
      if (kept) return kept;
      const archive = await this.archiveOf(ref, release);
      const dependencies = await this.inTurn(`Reading ${archive.filename}`, () => dependenciesOf(archive));
      await this.results.write(key, dependencies);
      return dependencies;
    });
  }

  inTurn<T>(step: string, work: () => Promise<T>): Promise<T> {
    return this.#turns.add(() => {
      this.showProgress(step);
      return work();
    });
  }

  /** Why one package could not be checked, which must not stop the others. A fault in this program is thrown again. */
  explain(error: unknown): string {
    if (!(error instanceof InputError || error instanceof OutageError)) throw error;
    if (error instanceof OutageError) this.outages.add(error.message);
    return redact(error.message);
  }

  /** For a step that the check can do without. Undefined if it fails as `explain` allows. */
  async attempt<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.explain(error);
      return undefined;
    }
  }

  #download(ref: PackageRef, file: ReleaseFile) {
    if (this.#turns.pending === 0) this.showProgress(`Downloading ${file.filename}`);
    return this.#archives.fetch(this.registries[ref.registry], ref.name, file);
  }
}

function identityOf({ filename, hash, url }: ReleaseFile): string {
  return `${filename} ${hash?.hex ?? url}`;
}
