// An alert with several pins, in each medium, and one that was stored when an alert had room for a single pin.
import { expect, test } from 'vitest';
import { parseAlert, parseMessage } from '../../src/alerts/stored-message.js';
import { consoleMessage } from '../../src/render/console.js';
import { digestPage } from '../../src/render/page/digest.js';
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
  release,
  removed,
  withdrawal,
} from './samples.js';

const textOf = (message) => consoleMessage(message, { now: NOW, colour: false });
const pin = (from, ...findings) => changes(findings, { from, command: `diff ${from}` });
const [clear, broken] = [(from) => pin(from), (from) => pin(from, removed('Tag'))];

test.each([
  ['🟢 docker 4.6.0: no SDK breaks found', [clear('1.0.0'), clear('2.0.0')]],
  ['🟡 docker 4.6.0: breaking since your pin 2.0.0', [clear('1.0.0'), broken('2.0.0'), failed()]],
  ['🟡 docker 4.6.0: breaking since your pins 1.0.0 and 2.0.0', ['1.0.0', '2.0.0'].map(broken)],
  [
    '🟡 docker 4.6.0: breaking since your pins 1.0.0, 2.0.0 and 2 more',
    ['1.0.0', '2.0.0', '3.0.0', '4.0.0'].map(broken),
  ],
  ['🟡 docker 4.6.0: potentially problematic since your pin 2.0.0', [broken('1.0.0'), pin('2.0.0', installScript)]],
  ['🟡 docker 4.6.0: changes since your pin 2.0.0 could not be analysed', [clear('1.0.0'), failed({ from: '2.0.0' })]],
])('the headline and colour follow the worst pin: %s', (headline, sincePins) => {
  expect(slackMessage(release({ sincePins }), NOW).text).toBe(headline);
});

const many = release({
  sincePins: [
    ...Array.from({ length: 30 }, (_, minor) => broken(`1.${minor}.0`)),
    pin('2.0.0', deprecated),
    ...['3.0.0', '3.1.0'].map(clear),
    failed({ from: '3.2.0' }),
  ],
});

test('the three worst pins are told in full, and the rest in a line for each outcome', () => {
  expect(textOf(many)).toContain(`Since your pin, 1.2.0: breaking changes.
✗ Resource removed: Tag
  Report from your pin: diff 1.2.0

Since your pins, 1.3.0, 1.4.0, 1.5.0, 1.6.0, 1.7.0 and 22 more: breaking changes.
Since your pin, 3.2.0: could not be analysed.
Since your pin, 2.0.0: 1 warning (deprecated).
Since your pins, 3.0.0 and 3.1.0: no SDK breaks found.
`);
});

test('additions are told for the worst pin only', () => {
  const sincePins = ['1.0.0', '2.0.0'].map((from) => pin(from, removed('Tag'), ...additions));
  const text = textOf(release({ sincePins }));
  expect([text.match(/Resource removed/g).length, text.match(/^New:/gm).length]).toEqual([2, 1]);
});

test("many pins keep within Slack's limits, and the thread names each one", () => {
  const { thread, ...post } = slackMessage(many, NOW);
  expect([post, ...thread].flatMap((message) => messageViolations(message))).toEqual([]);
  expect(visibleText(post).split('\n').length).toBeLessThan(20);
  const whole = [post, ...thread].map(visibleText).join('\n');
  for (const { from } of many.sincePins) expect(whole).toContain(`Since your pin, ${from}:`);
});

test("a digest and its page file the release by its worst pin, and give each pin's outcome", () => {
  const week = digest([release({ sincePins: [clear('1.0.0'), broken('2.0.0'), broken('3.0.0')] })]);
  for (const text of [textOf(week), digestPage('', week, NOW).replace(/<\/?code>/g, '')]) {
    expect(text).toContain('Warnings');
    expect(text).toContain('Since your pins, 2.0.0 and 3.0.0: breaking changes');
    expect(text).toContain('Since your pin, 1.0.0: no SDK breaks found');
  }
  const quiet = digest([release({ sincePins: [clear('1.0.0'), pin('2.0.0', deprecated)] })]);
  expect(textOf(quiet)).toContain(
    'since your pin, 2.0.0: 1 warning (deprecated); since your pin, 1.0.0: no SDK breaks',
  );
});

test('a withdrawal names the other pinned versions that went with it', () => {
  const gone = withdrawal({ pinned: true, others: ['4.1.0', '4.5.0'], otherPins: ['4.1.0'] });
  for (const message of [gone, digest([gone])]) expect(textOf(message)).toContain('You also pin 4.1.0.');
});

test('messages that were stored with a single pin, or none, are read whole', () => {
  const today = [release({ sincePins: [broken('1.0.0')] }), release(), withdrawal({ others: ['4.1.0'] })];
  const stored = today.map(({ sincePins, otherPins: _, knownFaults: __, ...alert }) =>
    sincePins ? { ...alert, sincePin: sincePins[0] ?? null } : alert,
  );
  expect(stored.map((alert) => parseAlert(JSON.stringify(alert)))).toEqual(today);
  expect(stored.map((alert) => parseMessage(JSON.stringify(alert)))).toEqual(today);
  for (const alerts of [stored, today]) expect(parseMessage(JSON.stringify(digest(alerts)))).toEqual(digest(today));
});
