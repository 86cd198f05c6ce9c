// A registry of small providers, repositories that use them, and the command run on both.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { generate } from '../compare/api/generator.js';
import { npmPackage } from '../compare/packages.js';
import { cli, NO_EXTRA_CAS } from '../support/cli.js';
import { startFakeRegistry } from '../support/fake-registry.js';
import { scratchFolder } from '../support/scratch.js';

/** The files of an SDK whose `Box` has these optional inputs. */
export function sdkWith(inputs, registry = 'npm') {
  const optional = Object.fromEntries(inputs.map((name) => [name, 'string?']));
  return generate(registry, { resources: { Box: { inputs: optional, outputs: { name: 'string' } } } });
}

export async function startWorld() {
  const registry = await startFakeRegistry();
  onTestFinished(() => registry.stop());
  const home = scratchFolder({
    'config.yaml': `registries: { npm: { url: "${registry.npmUrl}" }, pypi: { url: "${registry.pypiUrl}" } }`,
  });
  const env = { ...NO_EXTRA_CAS, PROVIDER_WATCH_CONFIG: join(home, 'config.yaml'), PROVIDER_WATCH_DATA_DIR: home };
  const run = (command, cwd, more = {}) => cli(command.split(' '), { cwd, env: { ...env, ...more } });
  return {
    registry,
    home,
    env,
    run,
    json: async (command, cwd) => JSON.parse((await run(`${command} --format json`, cwd)).stdout),
    publish(provider, version, inputs, { files, manifest } = {}) {
      const name = `@pulumi/${provider}`;
      const fields = { name, pulumi: { resource: true, name: provider }, ...manifest };
      registry.publish('npm', name, version, npmPackage(version, { ...sdkWith(inputs), ...files }, fields));
    },
    downloads: () => registry.requests.filter(({ kind }) => kind === 'file').length,
  };
}

/** A TypeScript project that has `versions` locked, and whose code starts on line 2. */
export function nodeProject(path, versions, code = '') {
  const names = Object.entries(versions).map(([provider, version]) => [`@pulumi/${provider}`, version]);
  const dependencies = Object.fromEntries(names.map(([name, version]) => [name, `^${version}`]));
  const installed = Object.fromEntries(names.map(([name, version]) => [`node_modules/${name}`, { version }]));
  const imports = Object.keys(versions).map((provider) => `import * as ${provider} from '@pulumi/${provider}';`);
  return {
    [`${path}/Pulumi.yaml`]: `name: ${path.split('/').at(-1)}\nruntime: nodejs\n`,
    [`${path}/package.json`]: JSON.stringify({ dependencies }),
    [`${path}/package-lock.json`]: JSON.stringify({
      lockfileVersion: 3,
      packages: { '': { dependencies }, ...installed },
    }),
    [`${path}/index.ts`]: `${imports.join(' ')}\n${code}\n`,
  };
}

export function goProject(path, version) {
  const module = `github.com/pulumi/pulumi-demo/sdk${version.startsWith('1.') ? '' : `/v${version[0]}`}`;
  return {
    [`${path}/Pulumi.yaml`]: 'name: edge\nruntime: go\n',
    [`${path}/go.mod`]: `module edge\n\nrequire ${module} v${version}\n`,
    [`${path}/main.go`]: `package main\n\nimport "${module}/go/demo"\n`,
  };
}

export function git(folder, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgSign=false'];
  return execFileSync('git', [...identity, ...args], { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** Null deletes a file. */
export function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (content === null) rmSync(join(folder, path));
    else writeFileSync(join(folder, path), content);
  }
}

export function commit(folder, files) {
  write(folder, files);
  git(folder, 'add', '--all');
  git(folder, 'commit', '--allow-empty', '--message', 'Change');
}

/** A clone whose `main` has `base`, with a branch checked out that adds `changes`. */
export function branchOff(base, changes) {
  const folder = scratchFolder();
  git(folder, 'init', '--initial-branch', 'main');
  commit(folder, base);
  git(folder, 'checkout', '-b', 'update');
  commit(folder, changes);
  return folder;
}
