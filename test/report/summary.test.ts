import { expect, test } from 'vitest';
import { summarize, symbolOf } from '../../src/report/summary.js';

const site = (owner, property = null, side = null, rest = {}) => ({
  ...{ module: '', owner, ownerKind: 'resource', side, property, paths: [], note: null, file: 'a.d.ts', line: 1 },
  ...rest,
});
const summary = (rule, sites, rest = {}) =>
  summarize({ rule, severity: 'breaking', count: sites.length, before: null, after: null, sites, ...rest });
const inputs = (...names) => names.map((name) => site('Box', name, 'input'));
const retyped = { before: 'map<any>', after: 'map<string>' };
const advised = (name, note) => site('Box', name, 'output', { note });
const nested = (path) => site('PodSpec', 'os', 'input', { module: 'core/v1', ownerKind: 'type', paths: [path] });

test('a symbol is what a user would write', () => {
  expect(symbolOf(site('Deployment', 'spec', 'input', { module: 'apps/v1' }))).toBe('apps.v1.Deployment.spec');
  expect(symbolOf(site('config', 'host', 'input', { module: 'config', ownerKind: 'config' }))).toBe('config.host');
});

// biome-ignore format: one case to a line
test.each([
  ['Type changed: map<any> → map<string> on 4 inputs (Box.a, Box.b, Box.c, …)', summary('type-changed', inputs('a', 'b', 'c', 'd'), retyped)],
  ['Type changed: map<any> → map<string> on input Box.a', summary('type-changed', inputs('a'), retyped)],
  ['Now required: 2 inputs (Box.a, Box.b)', summary('became-required', inputs('a', 'b'))],
  ['Input removed: Box.a, Box.b, Box.c and 2 more', summary('property-removed', inputs('a', 'b', 'c', 'd', 'e'))],
  ['Property removed: Box.a', summary('property-removed', [...inputs('a'), site('Box', 'a', 'output')])],
  ['Output removed: Box.a. Was deprecated: Use b.', summary('property-removed', [advised('a', 'Use b.')])],
  ['Deprecated: Box.a, Box.b. Use c.', summary('deprecated', [advised('a', 'Use c.'), advised('b', 'Use c.')])],
  ['Deprecated: Box.a, Box.b', summary('deprecated', [advised('a', 'Use c.'), advised('b', 'Use d.')])],
  ['Required input added: core.v1.Pod.spec.os', summary('property-added', [nested('Pod.spec.os')])],
  ['Input added: apps.v1.Deployment.spec.os', summary('property-added', [nested('apps.v1.Deployment.spec.os')], { severity: 'info' })],
  ['Token changed: a:b:Box → a:c:Box on Box, with no alias', summary('token-changed', [site('Box')], { before: 'a:b:Box', after: 'a:c:Box' })],
  ['No longer secret: Box.a', summary('secret-changed', inputs('a'), { before: 'secret', after: 'plain' })],
  ['Now forces replacement: Box.a', summary('replace-on-changes-changed', inputs('a'), { before: 'update', after: 'replace' })],
  ['Positional arguments moved: Box', summary('parameter-moved', inputs('a', 'b'))],
  ['Type annotations respelled on 40,900 properties (A → B). Programs run as before', summary('generator-rewrite', inputs('a'), { severity: 'info', count: 40_900, before: 'A', after: 'B' })],
])('%s', (expected, actual) => {
  expect(actual).toBe(expected);
});

test('a summary stays short whatever a package holds', () => {
  const long = 'x'.repeat(10_000);
  const sites = [advised(long, long), advised(`${long}y`, long)];
  expect(summary('type-changed', sites, { before: long, after: long }).length).toBeLessThan(450);
});
