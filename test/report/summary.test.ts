import { expect, test } from 'vitest';
import { clipAdvice } from '../../src/report/advice.js';
import { describeChange } from '../../src/report/change-words.js';
import { symbolOf } from '../../src/report/summary.js';
import { finding, site } from './sites.js';

const summary = (...facts) => finding(...facts).summary;
const inputs = (...names) => names.map((name) => site('Box', name, 'input'));
const retyped = { before: 'map<any>', after: 'map<string>' };
const advised = (name, note) => site('Box', name, 'output', { note });
const succeeded = (name, successor, successorNote) => site('Box', name, 'input', { successor, successorNote });
const moved = (name) =>
  site(name, null, null, { successor: `v2.${name}`, successorNote: 'with an alias that keeps the state' });
const rewrite = (before, after) => summary('generator-rewrite', inputs('a'), { severity: 'info', before, after });
const newDefault = (after, sites = inputs('a')) => summary('default-changed', sites, { before: 'none', after });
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
  ['Deprecated: Box.a', summary('deprecated', [advised('a', 'This attribute is deprecated.')])],
  ['Deprecated: Box.a, Box.b', summary('deprecated', [advised('a', 'Use c.'), advised('b', 'Use d.')])],
  ['Required input added: core.v1.Pod.spec.os', summary('property-added', [nested('Pod.spec.os')])],
  ['Input added: apps.v1.Deployment.spec.os', summary('property-added', [nested('apps.v1.Deployment.spec.os')], { severity: 'info' })],
  ['Token changed: a:b:Box → a:c:Box on Box, with no alias', summary('token-changed', [site('Box')], { before: 'a:b:Box', after: 'a:c:Box' })],
  ['No longer secret: Box.a', summary('secret-changed', inputs('a'), { before: 'secret', after: 'plain' })],
  ['Now forces replacement: Box.a', summary('replace-on-changes-changed', inputs('a'), { before: 'update', after: 'replace' })],
  ['Positional arguments moved: Box', summary('parameter-moved', inputs('a', 'b'))],
  ['Type annotations respelled on 40,900 properties (A → B). Programs run as before', summary('generator-rewrite', inputs('a'), { severity: 'info', count: 40_900, before: 'A', after: 'B' })],
  ['Nested inputs now also take typed dictionaries, on 1 property. Programs run as before', rewrite('InputType[X]', 'Union[X, XDict]')],
  ['Nested inputs now also take the matching output, on 1 property. Programs run as before', rewrite('Union[X, XDict]', 'Union[X, XDict, outputs.X]')],
  ['Input removed: Box.lid → lids, now a list', summary('property-removed', [succeeded('lid', 'lids', 'now a list')])],
  ['Input removed: Box.lid → lids; Box.a; Box.b; and 1 more', summary('property-removed', [...inputs('a', 'b', 'c'), succeeded('lid', 'lids')])],
  ['Default changed: none → true on input Box.a. Existing resources that leave it out will show a diff', newDefault('true')],
  ['Default changed: none → 1 on input getBox.a', newDefault('1', [site('getBox', 'a', 'input', { ownerKind: 'function' })])],
  ['Default changed: none → 1 on input core.v1.getPod.spec.os', newDefault('1', [nested('getPod.spec.os')])],
  ['Default changed: none → 1 on input core.v1.Pod.spec.os. Existing resources that leave it out will show a diff', newDefault('1', [nested('Pod.spec.os')])],
  ['Now always set: output Box.a', summary('became-required', [advised('a', null)], { severity: 'info' })],
  ['Deprecated: Box.a. Always false.', summary('deprecated', [advised('a', '(Deprecated) Always false.')])],
  ['Deprecated: Box.a. Use b.', summary('deprecated', [advised('a', 'DEPRECATED: Use b.')])],
  ['Optional inputs now also take an output that may be None, on 1 property. Programs run as before', rewrite('Optional[Input[T]]', 'Input[Optional[T]]')],
  ['Resource removed: Box → v2.Box; Tub → v2.Tub; each with an alias that keeps the state', summary('resource-removed', ['Box', 'Tub'].map(moved))],
  ['Default changed: none → $A or $B on input Box.a', newDefault('$A or $B')],
  ['Default changed: none → 1 on input config.a', newDefault('1', [site('config', 'a', 'input', { module: 'config', ownerKind: 'config' })])],
])('%s', (expected, actual) => {
  expect(actual).toBe(expected);
});

test('a summary stays short whatever a package holds', () => {
  const long = 'x'.repeat(10_000);
  const sites = [advised(long, long), advised(`${long}y`, long)];
  expect(summary('type-changed', sites, { before: long, after: long }).length).toBeLessThan(450);
});

const LONG = 'GatewayTargetHttpTargetConfiguration';
const union = (...numbers) => numbers.map((number) => `${LONG}${number}`).join(' | ');

test.each([
  ['A | B', 'A | B | C', 'A | B → A | B | C'],
  [union(0, 1), union(0, 1, 2), `union gains ${LONG}2`],
  [union(0, 1), union(0), `union loses ${LONG}1`],
  [union(0, 1), union(0, 2), `union gains ${LONG}2 and loses ${LONG}1`],
  [union(0), union(0, 1, 2, 3), `union gains 3 options (${LONG}1, ${LONG}2, …)`],
  [`list<${union(0, 1)}>`, `list<${union(0, 1, 2)}>`, `union gains ${LONG}2`],
  [`map<${union(0, 1)}> | string`, `map<${union(1)}> | string`, `union loses ${LONG}0`],
  ['list<string>', `list<${LONG}${LONG}>`, `list<string> → list<${LONG.slice(0, 30)}…${LONG.slice(3)}>`],
  [`${LONG}${LONG}Lid`, `${LONG}${LONG}Cap`, '…ConfigurationLid → …ConfigurationCap'],
])('a long change keeps what differs, case %#', (before, after, expected) => {
  expect(describeChange({ before, after })).toBe(expected);
});

const WHY =
  'This field has been deprecated since version 1.2.0 of the provider, and it is going to be removed in the next major release of it';

test.each([
  ['Gone soon. Use `b`.', 'Gone soon. Use `b`.'],
  [`${WHY}. Please use \`b\` instead.`, 'Please use `b` instead.'],
  [`Use \`b\`, e.g. with \`c\`. ${WHY}.`, 'Use `b`, e.g. with `c`.'],
  [`${WHY}. It was replaced by \`b\`. See the guide.`, 'It was replaced by `b`. See the guide.'],
  [`${WHY}, please migrate to \`acme.Crate\`.`, expect.stringMatching(/^….*, please migrate to `acme.Crate`.$/)],
  [`Use of it is discouraged. ${WHY}. To avoid this, use \`b\`.`, 'To avoid this, use `b`.'],
  [`${WHY}. See the migration guide.`, 'See the migration guide.'],
  [`${WHY}. It has no effect on anything.`, `${WHY}. It has…`],
])('advice keeps what to do, case %#', (advice, expected) => {
  expect(clipAdvice(advice)).toEqual(expected);
  expect(clipAdvice(advice).length).toBeLessThanOrEqual(140);
});
