// Measures the CPU time that --project adds to `diff` on a project of 500 files that all use the provider.
// Usage: npm run build && npx tsx bench/impact-speed.ts [MAIN.js of another build]
import { spawnSync } from 'node:child_process';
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

const main = process.argv[2] ?? MAIN;
const PRINT_CPU_AT_EXIT =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.cpuUsage())))';

/** CPU time, of all threads, depends less on what else the machine is doing than elapsed time does. */
function seconds(args) {
  const { status, stderr } = spawnSync(process.execPath, ['--import', PRINT_CPU_AT_EXIT, main, 'diff', ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  const { user, system } = JSON.parse(stderr);
  return (user + system) / 1e6;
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
