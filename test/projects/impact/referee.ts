// Has the compiler judge `--project`: which lines of a program newly fail after an upgrade, and were they all found?
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ECOSYSTEMS } from '../../../src/ecosystems/ecosystems.js';
import { listProject } from '../../../src/projects/program/files.js';
import { impactOf } from '../../../src/report/impact.js';
import { openSdk } from '../../../src/sdk/sdk.js';
import { compare } from '../../compare/packages.js';
import { npmTarball, PROJECT_ROOT, wheel } from '../../support/releases.js';
import { preamble, probesFor } from './probes.js';
import { withUsages } from './with-usages.js';

const PULUMI = { npm: '3.279.0', pypi: '3.272.0' };

const COMPILERS = {
  npm: {
    fetch: npmTarball,
    extension: 'ts',
    install(folder, name, archive) {
      for (const [target, file] of [
        [name, archive],
        ['@pulumi/pulumi', npmTarball('@pulumi/pulumi', PULUMI.npm)],
      ]) {
        const destination = join(folder, 'node_modules', target);
        mkdirSync(destination, { recursive: true });
        execFileSync('tar', [
          '-xzf',
          file,
          '-C',
          destination,
          '--strip-components=1',
          '--exclude=*.js',
          '--exclude=*.map',
        ]);
      }
      writeFileSync(join(folder, 'other.d.ts'), 'declare module "other";');
      const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: 'nodenext', types: [] };
      writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    },
    errors: (folder) =>
      [...run('tsc', ['--pretty', 'false'], folder).matchAll(/^program\/(.+?)\((\d+),\d+\): error (.*)/gm)].map(
        ([, file, line, message]) => ({ file, line: Number(line), lastLine: Number(line), message }),
      ),
  },
  pypi: {
    fetch: wheel,
    extension: 'py',
    install(folder, _, archive) {
      for (const file of [archive, wheel('pulumi', PULUMI.pypi)]) {
        execFileSync('python3', ['-m', 'zipfile', '-e', file, join(folder, 'packages')]);
      }
      writeFileSync(join(folder, 'packages/pulumi_other.py'), '');
      writeFileSync(
        join(folder, 'pyrightconfig.json'),
        JSON.stringify({ include: ['program'], extraPaths: ['packages'] }),
      );
    },
    errors: (folder) =>
      JSON.parse(run('pyright', ['--outputjson'], folder))
        .generalDiagnostics.filter(({ severity }) => severity === 'error')
        .map(({ file, range: { start, end }, message }) => {
          return { file: basename(file), line: start.line + 1, lastLine: end.line + 1, message };
        }),
  },
};

function run(tool, args, cwd) {
  const { stdout, error } = spawnSync(join(PROJECT_ROOT, 'node_modules/.bin', tool), args, {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (error) throw error;
  return stdout;
}

/** `folder` is empty, and is left for the caller to remove. */
export async function referee({ registry, name, from, to }, folder) {
  const compiler = COMPILERS[registry];
  const archives = { before: compiler.fetch(name, from), after: compiler.fetch(name, to) };
  const comparison = await compare(archives.before, archives.after);
  const probes = await probesOf(comparison);
  const { files, probeAt } = layOut(probes, comparison.report.package);

  const errors = {};
  for (const [release, archive] of Object.entries(archives)) {
    mkdirSync(join(folder, release, 'program'), { recursive: true });
    for (const [file, text] of files) writeFileSync(join(folder, release, 'program', file), text);
    compiler.install(join(folder, release), name, archive);
    errors[release] = compiler.errors(join(folder, release));
  }

  const { findings, project } = await withUsages(comparison, listProject(join(folder, 'before/program')));
  const ofSites = findings.filter((finding) => !['any-use', 'install'].includes(impactOf(finding)));
  const found = new Set(ofSites.flatMap(({ usages }) => usages.map(placeOf)));
  const invalid = new Set(errors.before.map((error) => probeAt.get(placeOf(error))));
  const failing = [...new Map(errors.after.map((error) => [placeOf(error), error])).values()].filter(
    (error) => !invalid.has(probeAt.get(placeOf(error))),
  );
  // pyright blames a whole call, from its first line to its last, when no overload fits.
  const isFound = ({ file, line, lastLine }) =>
    Array.from({ length: lastLine - line + 1 }, (_, offset) => placeOf({ file, line: line + offset })).some((place) =>
      found.has(place),
    );

  const touches = touchTest(ofSites);
  const innocent = new Set(probes.filter((probe) => !touches(probe)));
  const lookAlikes = [...probeAt].filter(([, probe]) => innocent.has(probe)).map(([place]) => place);
  return {
    probes: probes.length,
    invalid: invalid.size,
    failing: failing.length,
    missed: failing.filter((error) => !isFound(error)).map((error) => `${placeOf(error)} ${error.message}`),
    lookAlikes: lookAlikes.length,
    falseAlarms: lookAlikes.filter((place) => found.has(place)),
    // No probe is written for a hand-written declaration.
    unusedBreaks: ofSites
      .filter(({ sites }) => sites.some(({ ownerKind }) => ownerKind !== null))
      .filter(({ severity, usages }) => severity === 'breaking' && usages.length === 0)
      .map(({ summary }) => summary),
    unanalysed: project.unanalysed,
  };
}

const placeOf = ({ file, line }) => `${file}:${line}`;

export async function probesOf({ report, trees }) {
  const sdk = await openSdk(ECOSYSTEMS[report.package.registry].language, trees.before);
  const declarations = sdk.reader.files
    .flatMap((file) => (file.holds === 'declarations' ? sdk.declarationsIn(file) : []))
    .filter(({ kind }) => kind === 'resource' || kind === 'function');
  return probesFor(sdk, report.package.registry, declarations);
}

export function layOut(probes, { registry, name }, perFile = 40) {
  const [header, { extension }] = [preamble(registry, name), COMPILERS[registry]];
  const files = new Map();
  const probeAt = new Map();
  for (let start = 0; start < probes.length; start += perFile) {
    const file = `part${start / perFile}.${extension}`;
    const lines = header.split('\n');
    for (const probe of probes.slice(start, start + perFile)) {
      for (const text of probe.code.split('\n')) probeAt.set(placeOf({ file, line: lines.push(text) }), probe);
    }
    files.set(file, `${lines.join('\n')}\n`);
  }
  return { files, probeAt };
}

/** Whether a probe names a changed declaration, uses a changed property, or leaves out one that it then must mind. */
function touchTest(findings) {
  const sites = new Map();
  for (const { rule, severity, sites: all } of findings) {
    if (rule.endsWith('-added') && severity === 'info') continue;
    for (const site of all) {
      const key = `${site.module} ${site.ownerKind} ${site.owner}`;
      sites.set(key, [...(sites.get(key) ?? []), { ...site, rule }]);
    }
  }
  return ({ touched }) =>
    touched.some(({ declaration, side, given, positional }) =>
      sites.get(`${declaration.module} ${declaration.kind} ${declaration.name}`)?.some((site) => {
        if (site.property === null) return true;
        if (site.side !== side || (site.rule === 'parameter-moved' && !positional)) return false;
        return given.includes(site.property) || (side === 'input' && /required|added|default/.test(site.rule));
      }),
    );
}
