// Measures `diff --project` against tsc and pyright on published releases.
// Usage: npx tsx bench/impact.ts [PACKAGE FROM TO]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { referee } from '../test/projects/impact/referee.js';

const PAIRS = [
  '@pulumi/docker 3.6.1 4.2.4',
  '@pulumi/docker 4.5.5 4.6.0',
  '@pulumi/tls 4.11.4 5.0.1',
  '@pulumi/github 5.26.0 6.7.3',
  '@pulumi/hcloud 1.19.1 1.32.0',
  '@pulumi/cloudflare 4.15.0 5.0.0',
  '@pulumi/awsx 2.22.0 3.0.0',
  'pulumi-docker 4.5.5 4.6.0',
  'pulumi-tls 4.11.4 5.0.1',
  'pulumi-github 5.26.0 6.7.3',
  'pulumi-hcloud 1.19.1 1.32.0',
  'pulumi-openstack 4.1.1 4.1.2',
];
const EXAMPLES = 8;

const asked = process.argv.slice(2).join(' ');
console.log('| Releases | Probes | Invalid | Lines that newly fail | Missed | Look-alike lines | Reported |');
console.log('|---|--:|--:|--:|--:|--:|--:|');
for (const pair of asked ? [asked] : PAIRS) {
  const [name, from, to] = pair.split(' ');
  const folder = mkdtempSync(join(tmpdir(), 'provider-watch-bench-'));
  const result = await referee({ registry: name.startsWith('@') ? 'npm' : 'pypi', name, from, to }, folder);
  const { probes, invalid, failing, missed, lookAlikes, falseAlarms, unusedBreaks } = result;
  const figures = [probes, invalid, failing, missed.length, lookAlikes, falseAlarms.length];
  console.log(`| \`${name}\` ${from} → ${to} | ${figures.map((figure) => figure.toLocaleString('en')).join(' | ')} |`);
  for (const summary of unusedBreaks.slice(0, EXAMPLES)) console.error(`  no probe uses: ${summary}`);
  for (const line of missed.slice(0, EXAMPLES)) console.error(`  missed: ${line}`);
  for (const line of falseAlarms.slice(0, EXAMPLES)) console.error(`  false alarm: ${line}`);
  if (missed.length + falseAlarms.length === 0) rmSync(folder, { recursive: true });
  else {
    console.error(`  The programs are in ${folder}`);
    process.exitCode = 1;
  }
}
