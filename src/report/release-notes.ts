import { parseVersion } from '../ecosystems/version.js';
import type { ReportPackage } from './report.js';

/** Providers publish a GitHub release for each stable version, and none for prereleases. */
export function releaseNotesUrl({ registry, repository }: ReportPackage, version: string): string | null {
  const [project] = /^https:\/\/github\.com\/[\w.-]+\/[\w.-]+/.exec(repository ?? '') ?? [];
  const parsed = parseVersion(registry, version);
  if (!project || !parsed || parsed.stage !== null) return null;
  return `${project.replace(/\.git$/, '')}/releases/tag/v${parsed.key}`;
}
