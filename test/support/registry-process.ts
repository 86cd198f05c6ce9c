import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { waitFor } from './ports.js';

/** Starts a server whose files are in `folder`, and resolves with a function that stops it once `readyUrl` answers. */
export async function startServerProcess(command, args, { folder, readyUrl, env = {} }) {
  const child = spawn(command, args, {
    cwd: folder,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const closed = once(child, 'close');
  let output = '';
  child.stderr.on('data', (chunk) => {
    output = `${output}${chunk}`.slice(-2000);
  });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);

  async function stop() {
    process.off('exit', kill);
    kill();
    await closed;
    rmSync(folder, { recursive: true, force: true });
  }

  await waitFor(readyUrl, async () => child.exitCode !== null || (await fetch(readyUrl)).ok);
  if (child.exitCode === null) return stop;
  await stop();
  throw new Error(`${args.join(' ')} did not start: ${output}`);
}
