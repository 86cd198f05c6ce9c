import type { Finding, Unanalysed } from '../../report/report.js';
import type { FileDiff } from '../files/file-diff.js';
import type { Release } from '../release.js';
import { binaryFindings } from './binaries.js';
import { withScanner } from './code/scanner.js';
import type { Context } from './context.js';
import { dependencyFindings } from './dependencies.js';
import { undeclaredImportFindings } from './imports.js';
import { installScriptFindings } from './install-scripts.js';
import { pluginFindings } from './plugin.js';
import { recordFindings } from './record.js';
import { unexpectedCodeFindings } from './unexpected-code.js';

const CHECKS: ((context: Context) => Iterable<Finding>)[] = [
  installScriptFindings,
  pluginFindings,
  unexpectedCodeFindings,
  binaryFindings,
  recordFindings,
  undeclaredImportFindings,
  dependencyFindings,
];

/** How the package is built and installed. Only what the new release introduces counts against it. */
export async function analysePackaging(
  from: Release,
  to: Release,
  changed: ReadonlySet<string>,
  diffs: readonly FileDiff[],
): Promise<{ findings: Finding[]; unanalysed: Unanalysed[] }> {
  const context = { from: await withScanner(from), to: await withScanner(to), changed, diffs };
  const findings = CHECKS.flatMap((check) => [...check(context)]);
  const reason = 'It does not parse, so it could not be checked for unexpected code';
  const unparsed = [...context.to.unparsed].filter((path) => changed.has(path));
  return { findings, unanalysed: unparsed.map((path) => ({ file: to.tree.archivePath(path), reason })) };
}
