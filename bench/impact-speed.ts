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
const RUNS = 9;

function seconds(args) {
  const start = performance.now();
  execFileSync(process.execPath, [MAIN, 'diff', ...args], { stdio: 'ignore' });
  return (performance.now() - start) / 1000;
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
  // Runs with and without the project alternate, so that a busy moment slows both.
  const added = Array.from({ length: RUNS }, () => seconds([...archives, '--project', folder]) - seconds(archives))
    .sort((a, b) => a - b)
    .map((time) => time.toFixed(2));
  const result = `${added[(RUNS - 1) / 2]} s more (median; ${added[0]} to ${added.at(-1)})`;
  console.log(`${name}: ${files.size} files, ${probeAt.size} lines, ${result}`);
  rmSync(folder, { recursive: true });
}
