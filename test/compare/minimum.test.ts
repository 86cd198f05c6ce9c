import { expect, test } from 'vitest';
import { compare, npmPackage, wheelPackage } from './packages.js';

const python = (floor, code, files = {}) =>
  wheelPackage('1.0.0', { 'w/a.py': `${code}\n`, ...files }, [`Requires-Dist: pulumi>=${floor},<4`]);

async function understated(from, to) {
  const { findings } = (await compare(from, to)).report;
  return findings.filter(({ rule }) => rule === 'minimum-understated').map(({ before, after }) => `${before} ${after}`);
}

const [OLDER, NEWER] = ['pulumi.runtime.invoke_output(x)', 'x = pulumi.InvokeOutputOptions()'];

test.each([
  ['a name that is newer than the minimum', ['3.0', ''], ['3.0', `${OLDER}\n${NEWER}`], ['3.0.0 3.141.0']],
  ['a need that rises further', ['3.0.0', OLDER], ['3.0.0', NEWER], ['3.0.0 3.141.0']],
  ['a minimum that falls', ['3.142.0', NEWER], ['3.100.0', NEWER], ['3.100.0 3.141.0']],
  ['a minimum that suffices', ['3.0.0', ''], ['3.141.0', NEWER], []],
  ['a need that the old release understated too', ['3.0.0', NEWER], ['3.0.0', `${NEWER}\n${OLDER}\n${NEWER}`], []],
  ['an example', ['3.0.0', ''], ['3.0.0', `"""\n${NEWER}\n"""\n# ${NEWER}`], []],
  ['a use that is guarded', ['3.0.0', ''], ['3.0.0', `if hasattr(pulumi, "InvokeOutputOptions"): ${NEWER}`], []],
])('%s is judged', async (_, from, to, expected) => {
  expect(await understated(python(...from), python(...to))).toEqual(expected);
});

test("one of the generator's helpers counts only if the SDK calls it", async () => {
  const helpers = { 'w/_utilities.py': `def helper():\n    ${NEWER}\n` };
  expect(await understated(python('3.0.0', ''), python('3.0.0', '', helpers))).toEqual([]);
  expect(await understated(python('3.0.0', ''), python('3.0.0', '_utilities.helper()', helpers))).toHaveLength(1);
});

test('a raised minimum that is still too low is not called what the release needs', async () => {
  const release = (range, code) => npmPackage('1.0.0', { 'a.js': code }, { dependencies: { '@pulumi/pulumi': range } });
  const { report } = await compare(release('^3.0.0', ''), release('^3.42.0', 'pulumi.runtime.invokeOutput(x);'));
  expect(report.findings.map(({ summary }) => summary)).toEqual([
    'Needs @pulumi/pulumi 3.133.0 or later, for pulumi.runtime.invokeOutput, but accepts 3.42.0',
    'Declares @pulumi/pulumi 3.42.0 or later, up from 3.0.0',
  ]);
});
