import { describe, expect, test } from 'vitest';
import { compare, npmPackage, packaging, wheelPackage } from './packages.js';

/** The `does-not-load` findings, one line each. */
async function faults(from, to) {
  const { findings } = (await compare(from, to)).report;
  return findings
    .filter(({ rule }) => rule === 'does-not-load')
    .map(({ summary, stillPresent, sites: [{ line }] }) => `${stillPresent ? 'still ' : ''}${line} ${summary}`);
}

const withoutAbsent = (files) => Object.fromEntries(Object.entries(files).filter(([, text]) => text !== undefined));

/** Enough code that a release is checked only where it changed. Each line differs, to stay within the ratio of inflation. */
const BALLAST = Array.from({ length: 2 ** 12 }, (_, line) => Math.sin(line).toString().repeat(2).padEnd(1030)).join(
  '\n',
);

const SIZES = [
  ['a small release', {}, {}],
  ['a large release', { 'w/ballast.py': `"""${BALLAST}"""\n` }, { 'ballast.js': `/*${BALLAST}*/\n` }],
];

const BOX_PY = `from . import outputs
from ._inputs import *

class Box:
    def __init__(self, *,
                 size: Optional[int] = None):
        """
        Prose, which isn't code.

        def example(
        """
        self.size = size

    @property
    def lid(self):
        return 1
`;
const PYTHON = {
  'w/__init__.py':
    "from .box import *\nif typing.TYPE_CHECKING:\n    import w.s3\nelse:\n    s3 = lazy_import('w.s3')\n",
  'w/box.py': `${BOX_PY}__all__ = ['Box']\n`,
  'w/outputs.py': '',
  'w/_inputs.py': '',
  'w/s3/__init__.py': 'from ..box import Box\n',
};

describe.each(SIZES)('Python, in %s', (_, ballast) => {
  const release = (files = {}) => wheelPackage('1.0.0', withoutAbsent({ ...PYTHON, ...ballast, ...files }));
  const box = (from, to) => ({ 'w/box.py': PYTHON['w/box.py'].replace(from, to) });
  const sound = release();

  test.each([
    [
      box('= size', '= a if b if c else d else e'),
      '12 Cannot be imported: w/box.py has a syntax error (unexpected "if")',
    ],
    [
      box('Prose', 'C:\\Users'),
      '7 Cannot be imported: w/box.py has a syntax error (a string is not closed, or has a bad escape)',
    ],
    [box('size: O', 'self: O'), '6 Cannot be imported: w/box.py has a syntax error (the argument self is repeated)'],
    [box('[int]', '[int, , str]'), '6 Cannot be imported: w/box.py has a syntax error (unexpected ",")'],
    [{ 'w/_inputs.py': undefined }, '2 Cannot be imported: w/box.py imports ._inputs, which is not in the package'],
    [{ 'w/outputs.py': undefined }, '1 Cannot be imported: w/box.py imports .outputs, which is not in the package'],
    [
      { 'w/s3/__init__.py': undefined },
      '5 Cannot be imported: w/__init__.py imports w.s3, which is not in the package',
    ],
    [
      { 'w/s3/__init__.py': 'from ..box import Bag\n' },
      '1 Cannot be imported: w/s3/__init__.py names ..box.Bag, which the package does not declare',
    ],
  ])('fault %# is found', async (files, expected) => {
    expect(await faults(sound, release(files))).toEqual([expected]);
  });

  test('what no import reaches, or a guard catches, is no fault', async () => {
    const files = {
      'w/unused.py': 'print "a"\n',
      'w/legacy.py': 'print "a"\n',
      'w/tests/__init__.py': 'print "a"\n',
      'w/_inputs.py':
        'try:\n    from . import legacy, absent\nexcept Exception:\n    pass\n"""\nfrom .absent import a\n"""\n',
      'w/outputs.py': 'from . import Box, fast\n',
      'w/fast.cpython-312-x86_64-linux-gnu.so': '',
    };
    expect(await faults(sound, release(files))).toEqual([]);
  });

  test('a fault of both releases is still present', async () => {
    const [broken, stillBroken] = [release(box('= size', '= 1 1')), release(box('= size', '= 1 1 + 2'))];
    expect(await faults(broken, stillBroken)).toEqual([expect.stringMatching(/^still 12 /)]);
    expect(await faults(broken, sound)).toEqual([]);
  });
});

const INPUTS = `import * as inputs from "../types/input";
export declare namespace s3 {
    interface Lid {
        hinge?: inputs.s3.Hinge;
    }
    interface Hinge {
    }
    interface Seal {
    }
}
`;
const NPM = {
  'index.js': 'utilities.lazyLoad(exports, ["Box"], () => require("./box"));\n',
  'index.d.ts': 'export { BoxArgs } from "./box";\nexport type Box = import("./box").Box;\n',
  'box.js': 'const utilities = require("./utilities");\n',
  'box.d.ts':
    'import * as inputs from "./types/input";\nimport * as enums from "./types/enums";\nexport declare class Box {\n}\n' +
    'export interface BoxArgs {\n    seal?: inputs.s3.Seal;\n    tier?: enums.s3.Tier;\n}\n',
  'utilities.js': 'function getVersion() {\n    return require("./package.json").version;\n}\n',
  'types/input.d.ts': INPUTS,
  'types/enums/index.d.ts': 'import * as s3 from "./s3";\nexport { s3, };\n',
  'types/enums/s3/index.d.ts': 'export type Tier = "hot";\n',
};

describe.each(SIZES)('npm, in %s', (_, __, ballast) => {
  const release = (files = {}, manifest = {}) =>
    npmPackage('1.0.0', withoutAbsent({ ...NPM, ...ballast, ...files }), manifest);
  const edited = (path, from, to) => ({ [path]: NPM[path].replace(from, to) });
  const sound = release();

  test.each([
    [edited('types/input.d.ts', 'Seal', 'Cap'), '6 Does not compile: box.d.ts names inputs.s3.Seal,'],
    [edited('types/input.d.ts', 'Hinge {', 'Pin {'), '4 Does not compile: types/input.d.ts names inputs.s3.Hinge,'],
    [edited('types/enums/s3/index.d.ts', 'Tier', 'Class'), '7 Does not compile: box.d.ts names enums.s3.Tier,'],
    [edited('box.d.ts', 'BoxArgs', 'Args'), '1 Does not compile: index.d.ts names BoxArgs,'],
    [edited('box.d.ts', /import \* as enums.*/, ''), '7 Does not compile: box.d.ts names enums.s3.Tier,'],
    [
      edited('types/input.d.ts', 'Seal {', 'Seal {\n  a-b: 1'),
      '9 Does not compile: types/input.d.ts has a syntax error',
    ],
    [{ 'types/input.d.ts': undefined }, '1 Does not compile: box.d.ts imports ./types/input,'],
    [{ 'box.js': undefined }, '1 Cannot be imported: index.js imports ./box,'],
    [edited('box.js', '\n', '\nclass utilities {}'), '2 Cannot be imported: box.js has a syntax error'],
    [edited('utilities.js', './', './bin/'), '2 Cannot be imported: utilities.js imports ./bin/package.json,'],
    [{ 'index.js': undefined }, '1 Cannot be imported: package.json leads to the entry point index.js,'],
  ])('fault %# is found', async (files, expected) => {
    expect(await faults(sound, release(files))).toEqual([expect.stringContaining(expected)]);
  });

  test('what loading does not reach, or a guard catches, is no fault', async () => {
    const files = {
      'template.js': '<%= name %>',
      'unused.d.ts': 'import * as a from "./absent";\n',
      'box.js': 'try {\n  require("./absent");\n} catch {}\n// require("./template")\nif (a) return;\n',
      'index.d.ts': 'export { Crate } from "./box";\nexport * from "./mixins";\n',
      'mixins.d.ts': 'declare module "./box" {\n    interface Crate {\n    }\n}\n',
    };
    expect(await faults(sound, release(files))).toEqual([]);
  });
});

test.each([
  ['a BOM', (text) => `\ufeff${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
])('files with %s are judged like any other', async (_, save) => {
  const saved = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)]));
  const python = (code) => wheelPackage('1.0.0', saved({ ...PYTHON, 'w/s3/__init__.py': '', 'w/outputs.py': code }));
  expect(await faults(python(''), python('a = 1\nb = = 2\n'))).toEqual([expect.stringMatching(/^2 .*outputs.py has/)]);
  const npm = (inputs) => npmPackage('1.0.0', saved({ ...NPM, 'types/input.d.ts': inputs }));
  expect(await faults(npm(INPUTS), npm(INPUTS.replace('Seal', 'Cap')))).toEqual([expect.stringMatching(/^6 .*Seal,/)]);
});

test('in a small release, a fault is still present though its file did not change', async () => {
  const release = (version) => npmPackage(version, withoutAbsent({ ...NPM, 'box.js': undefined }));
  expect(await faults(release('1.0.0'), release('1.0.1'))).toEqual([expect.stringMatching(/^still 1 /)]);
});

test('a broken file is news when an import first reaches it, and comes first', async () => {
  const release = (index) => wheelPackage('1.0.0', { 'w/__init__.py': index, 'w/a.py': 'print "a"\n' });
  const { report } = await compare(release(''), release('import socket\nfrom .a import *\n'));
  expect(report).toMatchObject({ verdict: 'breaking', problematic: true });
  expect(report.findings[0]).toMatchObject({ rule: 'does-not-load', sites: [{ file: 'w/a.py', line: 1 }] });
  expect(report.findings[0].stillPresent).toBeUndefined();
});

test.each([
  [{ main: 'bin/absent.js' }, 1],
  [{ exports: { '.': { require: './absent.js' } } }, 1],
  [{ main: 'bin' }, 0],
  [{ exports: './bin/index.js' }, 0],
  [{ main: 'bin/absent.js', scripts: { postinstall: 'tsc' } }, 0],
])('the entry point of %j is judged', async (manifest, count) => {
  const files = { 'bin/index.js': '' };
  const from = npmPackage('1.0.0', files, { main: 'bin/index.js' });
  expect(await faults(from, npmPackage('1.0.1', files, manifest))).toHaveLength(count);
});

describe('a test file that starts processes', () => {
  const release = (files, manifest) => npmPackage('1.0.0', { 'index.js': '', ...files }, manifest);
  const tests = { 'box.test.js': 'require("child_process");\n' };
  const alarm = expect.stringContaining('warning unexpected-code package/box.test.js:1');

  test('is passed while nothing loads it', async () => {
    expect(await packaging(release({}), release(tests))).toEqual([]);
    const python = (files) => wheelPackage('1.0.0', { 'w/__init__.py': '', ...files });
    expect(await packaging(python({}), python({ 'w/tests/test_box.py': 'import subprocess\n' }))).toEqual([]);
  });

  test.each([
    [{ 'other.js': 'function f() {\n  require("./box.test");\n}\n' }, {}],
    [{}, { main: 'box.test.js' }],
    [{}, { bin: { box: './box.test.js' } }],
    [{}, { scripts: { install: 'node box.test.js' } }],
  ])('is flagged once something may, case %#', async (files, manifest) => {
    expect(await packaging(release(tests), release({ ...tests, ...files }, manifest))).toContainEqual(alarm);
  });
});
