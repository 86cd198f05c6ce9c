import { describe, expect, test } from 'vitest';
import { consoleMessage } from '../../src/render/console.js';
import {
  additions,
  changes,
  deprecated,
  failed,
  finding,
  installScript,
  NOW,
  promotion,
  release,
  removed,
  retyped,
  site,
  withdrawal,
} from './samples.js';

const textOf = (message) => consoleMessage(message, { now: NOW, colour: false });
const linesOf = (fields) => textOf(release(fields)).split('\n');

const rewrite = finding('generator-rewrite', 'warning', 'SDK-wide type change: Input<T> → Input<T | undefined>');
const sevenRemovals = [...'ABCDEFG'].map(removed);

describe('the first line names the worst thing', () => {
  test.each([
    ['breaking type changes in a minor', { analysis: changes([retyped]) }],
    ['breaking changes in a patch', { analysis: changes([removed('Tag'), retyped], { bump: 'patch' }) }],
    [
      'breaking type changes in a minor; alpha → stable',
      { analysis: changes([retyped]), promotion: promotion({ notable: true }) },
    ],
    ['rc → stable; no SDK breaks found', { promotion: promotion({ stage: 'rc', notable: true }) }],
    ['potentially problematic (install script changed)', { analysis: changes([installScript]) }],
    [
      'potentially problematic (install script changed), breaking changes in a minor',
      { analysis: changes([removed('Tag'), installScript]) },
    ],
    ['type changes to check', { analysis: changes([rewrite]) }],
    ['no SDK breaks found', { analysis: changes([{ ...rewrite, severity: 'info' }]), promotion: promotion() }],
    ['1 warning (deprecated)', { analysis: changes([deprecated]) }],
    ['compatible type changes, no SDK breaks found', { analysis: changes([{ ...retyped, severity: 'info' }]) }],
    ['could not be analysed', { analysis: failed() }],
    ['some changes could not be analysed', { analysis: changes([deprecated], { unanalysedFiles: 1 }) }],
    ['breaking since your pin', { sincePins: [changes([retyped])] }],
    ['changes since your pin could not be analysed', { sincePins: [failed()] }],
    [
      'breaking since the alpha; alpha → stable',
      { promotion: promotion({ notable: true, since: changes([retyped]) }) },
    ],
    ['first release', { analysis: null }],
    ['new provider', { analysis: null, newProvider: true }],
    [
      'breaking type changes in a minor on PyPI',
      { kind: 'late-twin', analysis: changes([retyped]), packages: withdrawal().packages },
    ],
  ])('%s', (news, fields) => {
    expect(linesOf(fields)[0]).toBe(`docker 4.6.0: ${news}`);
    expect(textOf(release(fields))).not.toMatch(/safe/i);
  });
});

test('a whole alert', () => {
  const analysis = changes([retyped, { ...deprecated, onlyIn: 'pypi' }, ...additions]);
  expect(textOf(release({ analysis, promotion: promotion(), leftOut: 2, notes: ['4.5.6 was yanked.'] }))).toBe(
    `docker 4.6.0: breaking type changes in a minor
4.5.5 → 4.6.0 · npm and PyPI · published 40 min ago

✗ Type changed: map<any> → map<string> on 11 inputs (Container.logOpts, Network.options, …)
! Deprecated: Network.checkDuplicate (PyPI only)
New: 5 resources, 8 functions

alpha → stable: promotes 4.6.0-alpha.1726704154; no API change since then.

4.5.6 was yanked.

Full report: provider-watch diff npm:@pulumi/docker 4.5.5 4.6.0
Left out: 2 findings, by this subscription's filters.
SDK comparison only; run pulumi preview for replacements.
`,
  );
});

test('a finding in a nested type names the other resources that hold it', () => {
  const lid = site({ owner: 'Lid', ownerKind: 'type', property: 'a', paths: ['Box.lid.a', 'Crate.lid.a'] });
  const analysis = changes([finding('property-removed', 'breaking', 'Input removed: Box.lid.a', { sites: [lid] })]);
  expect(linesOf({ analysis })).toContain('✗ Input removed: Box.lid.a (also in Crate)');
});

test('a finding about several properties does not say who else holds one of them', () => {
  const inLid = (property) =>
    site({ owner: 'Lid', ownerKind: 'type', property, paths: [`Box.lid.${property}`, `Crate.lid.${property}`] });
  const removal = finding('property-removed', 'breaking', 'Input removed: Box.lid.a, Box.lid.b', {
    sites: ['a', 'b'].map(inLid),
    count: 2,
  });
  expect(linesOf({ analysis: changes([removal]) })).toContain('✗ Input removed: Box.lid.a, Box.lid.b');
});

test('five findings are listed and the rest counted', () => {
  const lines = linesOf({ analysis: changes([...sevenRemovals, deprecated]) });
  expect(lines.filter((line) => line.startsWith('✗'))).toHaveLength(5);
  expect(lines).toContain('… and 3 more findings (2 breaking)');
});

test('a type change is named even behind five worse findings', () => {
  expect(linesOf({ analysis: changes([...sevenRemovals, { ...retyped, severity: 'warning' }]) })).toContain(
    `… and 3 more findings (2 breaking), including ${retyped.summary}`,
  );
});

test('the reason for a problematic release comes first, with file and line, however much else breaks', () => {
  expect(linesOf({ analysis: changes([...sevenRemovals, installScript]) }).slice(3, 6)).toEqual([
    'Potentially problematic release',
    `! ${installScript.summary}`,
    '  package/package.json:14',
  ]);
});

test('additions take one line, which names them where they are few', () => {
  const analysis = changes([
    finding('property-added', 'info', '', { count: 80, sites: [site({ side: 'output' })] }),
    finding('property-added', 'info', '', { count: 28 }),
    finding('function-added', 'info', '', { sites: [site({ owner: 'getJwks', side: null, property: null })] }),
  ]);
  expect(linesOf({ analysis })).toContain('New: 1 function (getJwks), 28 inputs, 80 outputs');
});

test('a new required input is a finding, not an addition', () => {
  const lines = linesOf({ analysis: changes([finding('property-added', 'breaking', 'Required: Container.image')]) });
  expect(lines).toContain('✗ Required: Container.image');
  expect(lines.join('\n')).not.toContain('New:');
});

test('an incomplete analysis says so, also in a breaking release', () => {
  expect(linesOf({ analysis: changes([retyped], { unanalysedFiles: 2 }) })).toContain(
    '2 changed files could not be analysed and may hide breaking changes.',
  );
});

test('a release without findings says so, unless filters have removed some', () => {
  expect(linesOf({ leftOut: 1 })).toContain('13 files changed: 12 docs, 1 metadata.');
  expect(linesOf({})).toContain('13 files changed, but the API is the same.');
});

test('the comparisons from the prerelease and from the pin list their own findings', () => {
  const text = textOf(
    release({
      promotion: promotion({ since: changes([removed('Tag')], { command: 'diff from-alpha' }) }),
      sincePins: [changes([retyped], { from: '3.6.1', command: 'diff from-pin' })],
    }),
  );
  expect(text).toContain(
    'since then: breaking changes.\n✗ Resource removed: Tag\n  Report from the prerelease: diff from-alpha',
  );
  expect(text).toContain(`Since your pin, 3.6.1: breaking type changes.\n✗ ${retyped.summary}`);
});

test('a link replaces the command, and release notes show their host', () => {
  const lines = linesOf({
    analysis: changes([], { url: 'https://watch.example.com/r/1' }),
    releaseNotesUrl: 'https://git.example.com/docker/releases',
  });
  expect(lines).toContain('Full report: https://watch.example.com/r/1');
  expect(lines).toContain('Release notes (git.example.com): https://git.example.com/docker/releases');
  expect(lines.join('\n')).not.toContain('provider-watch diff');
});

test.each(['javascript:alert(1)', 'https://git.example.com@other.example/', 'https://a|b>c/'])(
  'release notes at %s get no link',
  (releaseNotesUrl) => expect(textOf(release({ releaseNotesUrl }))).not.toContain('Release notes'),
);

test("a withdrawal gives the publisher's reason", () => {
  const lines = textOf(withdrawal({ pinned: true })).split('\n');
  expect(lines[0]).toBe('docker 4.6.0: yanked from PyPI, and you pin it');
  expect(lines).toContain("The publisher's reason: “Broken wheel”");
});

test('versions from either twin are spelled as the first one does', () => {
  const text = textOf(
    release({
      version: '4.6.0-alpha.2',
      analysis: changes([], { from: '4.6.0a1' }),
      sincePins: [changes([], { from: '4.5.0b3' })],
    }),
  );
  expect(text).toContain('4.6.0-alpha.1 → 4.6.0-alpha.2');
  expect(text).toContain('Since your pin, 4.5.0-beta.3:');
});

test('what changed since the prerelease is not listed twice', () => {
  const since = changes([removed('Tag'), retyped]);
  const text = textOf(release({ analysis: changes([retyped]), promotion: promotion({ since }) }));
  expect(text.match(/✗ [^:]+/g)).toEqual(['✗ Type changed', '✗ Resource removed']);
});

test.each([
  ['docs', "Only the SDK's docs and its version changed."],
  ['version', "Only the SDK's version changed."],
])('a release that changed its %s only says so', (onlyChanged, sentence) => {
  expect(linesOf({ analysis: changes([], { onlyChanged }) })[3]).toContain(sentence);
});
