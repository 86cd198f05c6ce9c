// Measures what --project adds to `diff` on a project of 500 files that all use the provider.
// Usage: npm run build && npx tsx bench/impact-speed.ts
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compare } from '../test/compare/packages.js';
import { layOut, probesOf } from '../test/projects/impact/referee.js';
import { MAIN } from '../test/support/cli.js';
import { npmTarball, wheel } from '../test/support/releases.js';

const FILES = 500;
const PROBES_PER_FILE = 9;
const RUNS = 5;

/** The fastest run is the one that other work disturbed least. */
function seconds(args) {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    execFileSync(process.execPath, [MAIN, 'diff', ...args], { stdio: 'ignore' });
    return (performance.now() - start) / 1000;
  });
  return Math.min(...times);
}

for (const [name, fetch] of [
  ['@pulumi/docker', npmTarball],
  ['pulumi-docker', wheel],
]) {
  const archives = [fetch(name, '4.5.5'), fetch(name, '4.6.0')];
  const comparison = await compare(...archives);
  const probes = await probesOf(comparison);
  const repeated = Array.from({ length: FILES * PROBES_PER_FILE }, (_, index) => probes[index % probes.length]);
  const { files, probeAt } = layOut(repeated, comparison.report.package, PROBES_PER_FILE);
  const folder = mkdtempSync(join(tmpdir(), 'provider-watch-bench-'));
  for (const [file, text] of files) writeFileSync(join(folder, file), text);
  const added = seconds([...archives, '--project', folder]) - seconds(archives);
  console.log(`${name}: ${files.size} files, ${probeAt.size} lines, ${added.toFixed(2)} s more`);
  rmSync(folder, { recursive: true });
}
