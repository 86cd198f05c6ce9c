import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from './releases.js';

/** From PATH, else unpacked from Debian's `prometheus`: installing that package would start a server. */
function requirePromtool() {
  if (!spawnSync('promtool', ['--version']).error) return 'promtool';
  const program = join(CACHE, 'programs', 'promtool');
  if (existsSync(program)) return program;
  mkdirSync(CACHE, { recursive: true });
  const cwd = mkdtempSync(join(CACHE, 'prometheus-'));
  const download = 'apt-get download prometheus';
  const script = `(${download} || (apt-get update && ${download})) && dpkg-deb --extract prometheus_*.deb .`;
  try {
    execFileSync('sh', ['-c', script], { cwd, stdio: 'pipe' });
    mkdirSync(join(CACHE, 'programs'), { recursive: true });
    renameSync(join(cwd, 'usr/bin/promtool'), program);
    return program;
  } catch (cause) {
    throw new Error('The tests need promtool on PATH. Install Prometheus and run them again.', { cause });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** What promtool objects to; empty if nothing. */
export function promtoolComplaints(args, options) {
  const { status, stdout, stderr } = spawnSync(requirePromtool(), args, { ...options, encoding: 'utf8' });
  return status === 0 ? '' : `exit code ${status}\n${stdout}${stderr}`;
}
