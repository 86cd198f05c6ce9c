import { expect, test } from 'vitest';
import { consoleMessage } from '../../src/render/console.js';
import { emailMessage } from '../../src/render/email.js';
import { slackMessage } from '../../src/render/slack.js';
import { visibleText } from '../support/slack.js';
import { messageViolations } from '../support/slack-contract.js';
import {
  additions,
  changes,
  deprecated,
  digest,
  failed,
  installScript,
  NOW,
  promotion,
  release,
  retyped,
  withdrawal,
} from './samples.js';

const textOf = (message) => consoleMessage(message, { now: NOW, colour: false });
const emailOf = (message) => emailMessage(message, { now: NOW, unsubscribeUrl: null });

test('sections come in priority order, and the subject names the worst item', () => {
  const week = digest([
    release({ name: 'random' }),
    release({ name: 'fresh', analysis: null }),
    release({ name: 'vault', analysis: changes([deprecated]) }),
    release({ name: 'gcp', analysis: failed() }),
    withdrawal(),
    release({ name: 'aws', analysis: changes([{ ...retyped, severity: 'warning' }]) }),
    release({ name: 'gitlab', promotion: promotion({ notable: true }) }),
    release({ name: 'cloudflare', analysis: changes([retyped]) }),
    release({ name: 'acme', analysis: changes([installScript]) }),
  ]);
  const sections = textOf(week).split('\n\n').slice(1, -1);
  expect(sections.map((section) => /^(.*)\n• (\w+)/.exec(section).slice(1).join(': '))).toEqual([
    'Potentially problematic: acme',
    'Breaking: cloudflare',
    'Alpha → stable: gitlab',
    'Type changes: aws',
    'Withdrawn: docker',
    'Could not be analysed: gcp',
    'Warnings: vault',
    'New: fresh',
    'No SDK breaks found: random',
  ]);
  expect(sections[0]).toContain('package/package.json:14');
  expect(sections[3]).toContain('map<any> → map<string> on 11 inputs');
  expect(emailOf(week).subject).toBe(
    'Digest · acme 4.6.0: potentially problematic (install script changed) · and 8 more',
  );
});

test('routine releases take a line each, above what was left out and the coverage', () => {
  const alerts = [
    release({ name: 'random', analysis: changes([], { onlyChanged: 'docs' }) }),
    release({ name: 'tls', analysis: changes(additions), promotion: promotion() }),
  ];
  const leftOut = { prereleases: 31, releases: 0, findings: 2 };
  const coverage = { watched: 24, checked: 23, withinMs: 900_000, problems: ['pulumi-gcp could not be analysed'] };
  expect(textOf(digest(alerts, { leftOut, coverage }))).toBe(`Digest · 2 releases, no SDK breaks found
14 – 21 September · 2 releases of 2 providers

No SDK breaks found
• random 4.5.5 → 4.6.0: docs only
• tls 4.5.5 → 4.6.0: adds 5 resources, 8 functions

Whole digest: provider-watch digest 7
Left out: 31 prereleases, 2 findings.
Coverage: 23 of 24 packages checked in the last 15 minutes; pulumi-gcp could not be analysed.
SDK comparison only; run pulumi preview for replacements.
`);
});

test('the subject gives no all-clear where a routine release breaks from the pin', () => {
  const alerts = [release({ name: 'random' }), release({ sincePins: [changes([retyped])] })];
  expect(emailOf(digest(alerts)).subject).toContain('docker 4.6.0: breaking since your pin');
});

test("a short period is shown by the subscriber's clock", () => {
  const period = { from: NOW - 3_600_000, to: NOW, timezone: 'Asia/Tokyo' };
  expect(textOf(digest([release()], { period }))).toMatch(/21 Sep.*17:00.*18:00/);
});

const manyReleases = (count, breaking) =>
  digest(
    Array.from({ length: count }, (_, index) => {
      const findings = index < breaking ? [retyped, deprecated, ...additions] : additions;
      const url = `https://watch.example.com/reports/npm/@pulumi/provider${index}/4.5.5/4.6.0`;
      return release({ name: `provider${index}`, analysis: changes(findings, { url }), promotion: promotion() });
    }),
    { url: 'https://watch.example.com/digests/7' },
  );

const namedIn = (text) => new Set([...text.matchAll(/• (provider\d+) /g)].map(([, name]) => name)).size;
const countedIn = (text) =>
  [...text.matchAll(/^(?:… and )?([\d,]+) (?:more|not shown)$/gm)].reduce(
    (sum, [, count]) => sum + Number(count.replace(',', '')),
    0,
  );

test.each([
  [200, 0],
  [200, 30],
  [200, 200],
  [2000, 500],
])('each of %i releases, %i of them breaking, is named or counted within the limits', (count, breaking) => {
  const message = manyReleases(count, breaking);
  const { thread = [], ...parent } = slackMessage(message, NOW);
  const email = emailOf(message);
  expect([parent, ...thread].flatMap(messageViolations)).toEqual([]);
  expect(Buffer.byteLength(email.html)).toBeLessThan(80_000);
  for (const text of [visibleText(parent), email.text]) {
    expect(namedIn(text) + countedIn(text)).toBe(count);
    expect(text).toContain('https://watch.example.com/digests/7');
  }
  const replies = thread.map(visibleText).join('\n');
  expect(namedIn(visibleText(parent)) + namedIn(replies) + countedIn(replies)).toBe(count);
  expect(namedIn(textOf(message))).toBe(count);
});

test('an email, and a Slack message with its thread, name every one of 200 releases', () => {
  const message = manyReleases(200, 20);
  const { thread, ...parent } = slackMessage(message, NOW);
  expect(namedIn([parent, ...thread].map(visibleText).join('\n'))).toBe(200);
  expect(namedIn(emailOf(message).text)).toBe(200);
});
