// An update in which one side, or both, is an SDK that is generated into the repository.
import { posix } from 'node:path';
import { type ArchiveFile, compareArchives } from '../compare/compare.js';
import type { PackageRef } from '../ecosystems/package.js';
import { assess, type ProjectAssessment, type Subject } from '../projects/assess/assess.js';
import { generatedSdkIn } from '../projects/inventory/generated-sdks.js';
import type { VersionInUse } from '../projects/inventory/project.js';
import type { Versions } from '../projects/inventory/versions.js';
import { DISK, type ProjectSource } from '../projects/source.js';
import { InputError } from '../support/errors.js';
import type { Assessor } from './assessor.js';
import { releaseFor } from './repository.js';

interface Side {
  version: VersionInUse;
  tree: { source: ProjectSource; folder: string; versions: Versions };
}

/** None where the SDK offers what it did, under the same version. */
export async function assessGenerated(
  ref: PackageRef,
  [before, after]: readonly [Side, Side],
  subjects: Subject[],
  assessor: Assessor,
): Promise<ProjectAssessment[]> {
  const hasSameVersion = before.version.current === after.version.current;
  const absent = [before, after].find(lacksSdk)?.version.folder;
  if (absent && hasSameVersion) return [];
  if (absent) {
    throw new InputError(
      `To be compared, an SDK for Node.js or Python must be committed in ${absent}, at the base too.`,
    );
  }

  const [from, to] = [await archiveOf(ref, before, assessor), await archiveOf(ref, after, assessor)];
  return assessor.inTurn(`Comparing ${from.filename} with ${to.filename}`, async () => {
    const comparison = await compareArchives(from, to);
    const { findings, unanalysed } = comparison.report;
    if (hasSameVersion && findings.every(({ stillPresent }) => stillPresent) && unanalysed.length === 0) return [];
    return Promise.all(subjects.map((subject) => assess(comparison, subject)));
  });
}

/** A YAML or Go project has the folder too, with nothing in it that is compared. */
function lacksSdk({ version: { folder }, tree }: Side): boolean {
  return folder !== undefined && !generatedSdkIn(tree.versions.manifests, folder);
}

async function archiveOf(ref: PackageRef, { version, tree }: Side, assessor: Assessor): Promise<ArchiveFile> {
  if (!version.folder) return assessor.archiveOf(ref, releaseFor(ref, await assessor.releasesOf(ref), version));
  const { source } = tree;
  const path = source.realPath(posix.join(tree.folder, version.folder));
  source.preload?.(path);
  // The reader's own way to the disk checks a file's size before it reads it.
  return { path, filename: version.folder, ...(source !== DISK && { source }) };
}
