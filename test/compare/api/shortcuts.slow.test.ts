import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { bytesOf } from '../../../src/archives/content.js';
import { readArchive } from '../../../src/archives/read.js';
import { readGeneratedInterface, readGeneratedOwners } from '../../../src/sdk/typescript/shortcuts/generated.js';
import { readInterface } from '../../../src/sdk/typescript/nested.js';
import { readOwners } from '../../../src/sdk/typescript/declarations.js';
import { essenceOf } from '../../../src/sdk/typescript/shortcuts/boilerplate.js';
import { lineFinder } from '../../../src/support/text.js';
import { logicalLines } from '../../../src/syntax/python/logical-lines.js';
import { undecoded } from '../../../src/syntax/undecoded.js';
import { npmTarball } from '../../support/releases.js';

const inputName = (name) => name.replace(/Args$/, '');
const scope = { module: '', path: 'a.d.ts', inputName, codeOf: () => ({}) };

/** Offsets count bytes on the short way and characters on the long, and only their lines are ever used. */
const comparable = (value, lineAt) =>
  JSON.parse(
    JSON.stringify(value, (key, part) => (key === 'offset' ? lineAt(part) : part instanceof Map ? [...part] : part)),
  );

test.each([
  ['@pulumi/docker', '3.6.1', 15],
  ['@pulumi/cloudflare', '6.21.0', 600],
  ['@pulumi/kubernetes', '4.23.0', 50],
])('the shortcut reads %s %s as the parser does', async (name, version, atLeast) => {
  const tarball = npmTarball(name, version);
  const { entries } = await readArchive({ path: tarball, filename: basename(tarball) });
  let taken = 0;
  for (const entry of entries.filter(({ path }) => path.endsWith('.d.ts'))) {
    const { path } = entry;
    const role = path.includes('/enums/') ? 'enums' : 'code';
    const { raw, lineAt } = undecoded(bytesOf(entry));
    const quick = readGeneratedOwners({ ...scope, role, text: raw, lineAt });
    if (!quick) continue;
    const text = bytesOf(entry).toString();
    const parsed = readOwners({ ...scope, role, text, lineAt: lineFinder(text) });
    expect(comparable(quick, lineAt), path).toEqual(comparable(parsed, lineFinder(text)));
    taken++;
  }
  expect(taken).toBeGreaterThan(atLeast);
});

const quickly = (text) => readGeneratedInterface('input', { text: undecoded(Buffer.from(text)).raw, inputName });

test.each([
  'a?: pulumi.Input<inputs.z.BArgs | inputs.a.B | enums.C | undefined>[];',
  'a: {\n    [key: string]: types.input.B;\n};\nb: "größe";',
  '/** @deprecated Zu groß. */\nreadonly a: inputs.B | inputs.BArgs;\nb: enums._0;',
])('the shortcut agrees with the parser on %s', (members) => {
  const text = `interface I {\n${members}\n}`;
  const parsed = readInterface('input', { text, inputName }).members;
  expect(comparable(quickly(text), () => 0)).toEqual(comparable(parsed, () => 0));
});

test.each([
  'a: "inputs.B";',
  'a: Promise<inputs.B>;',
  'a: "x; b: y";',
  'a: string, b: number;',
  'a: string\nb: number;',
  'a: string /* ; b: number; */;',
  'a: string; // ;\nb: number;',
  'a(): void;',
])('the shortcut leaves %s to the parser', (members) => {
  expect(quickly(`interface I {\n${members}\n}`)).toBeUndefined();
});

test.each([
  ['a comment', (words) => `a();\n/**\n * ${words}\n */\nb();`, true],
  ['code between two templates', (words) => `a(\`\n/**\n\`, ${words}, \`*/\`);`, false],
  ['code after a comment that opened earlier', (words) => `/*\n/**\n */ ${words}; /* */`, false],
])('the essence of code, where %s changes', (_, code, isEqual) => {
  expect(essenceOf(code('one')) === essenceOf(code('two'))).toBe(isEqual);
});

test('Python that only stores a property is passed over, unless its block holds more', () => {
  const store = '    if a is not None:\n        pulumi.set(__self__, "a", a)\n';
  const bodyOf = (source) => logicalLines(`def f():\n${source}    pass\n`)[0].body.map(({ text }) => text);
  expect(bodyOf(store)).toEqual(['pass']);
  expect(bodyOf(`${store}\n        warn()\n`)).toEqual(['if a is not None:', 'pass']);
});
