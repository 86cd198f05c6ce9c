import type { PackageRef } from '../../ecosystems/package.js';
import { currentVersion } from '../inventory/current.js';
import { listProject } from '../program/files.js';
import type { ProjectSource } from '../source.js';

export async function installedVersion(folder: string, ref: PackageRef, source?: ProjectSource): Promise<string> {
  return (await currentVersion(listProject(folder, source), ref)).version;
}
