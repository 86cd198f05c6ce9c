import { expect, test } from 'vitest';
import { generate } from '../../compare/api/generator.js';
import { reportOn } from './marked.js';

test('a program is told where it writes a Python name that changed, and not where it writes the new one', async () => {
  const path = 'pulumi_demo/jar.py';
  const before = generate('pypi', { resources: { Jar: { inputs: { maxSize: 'string?' } } } })[path];
  const after = before.replaceAll('JarArgs', 'JarInitArgs').replaceAll('max_size', 'maxsize');
  const program =
    'import pulumi_demo as sdk\nsdk.Jar("a")\nsdk.Jar("b", max_size="s")\nsdk.Jar("c", sdk.JarArgs())\nsdk.Jar("d", maxsize="s")\n';
  const { findings } = await reportOn('pypi', { '__main__.py': program }, { [path]: before }, { [path]: after });
  const used = findings.filter(({ usages }) => usages.length > 0);
  expect(used.map(({ summary, usages }) => [summary, usages.map(({ line }) => line)])).toEqual([
    ['Renamed: max_size → maxsize on Jar.maxSize', [3]],
    ['Type removed: JarArgs → JarInitArgs', [4]],
  ]);
});
