// Compiles src/ into dist/, and leaves nothing there whose source is gone.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

// Only the orphans go, not the whole folder, because a service or a test may be running from it.
for (const path of existsSync(dist) ? readdirSync(dist, { recursive: true }) : []) {
  const source = join(root, 'src', path.replace(/\.js$/, '.ts'));
  if (!existsSync(source)) rmSync(join(dist, path), { recursive: true, force: true });
}

// The compiler's output goes to stderr, which leaves stdout to `npm start` and `npm pack`.
const tsc = join(root, 'node_modules/typescript/bin/tsc');
const { status } = spawnSync(process.execPath, [tsc], { cwd: root, stdio: ['ignore', 2, 2] });
process.exitCode = status ?? 1;
