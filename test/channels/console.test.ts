import { PassThrough, Writable } from 'node:stream';
import { expect, test } from 'vitest';
import { consoleChannel } from '../../src/channels/console.js';
import { NOW, release } from '../render/samples.js';

function print(out) {
  const channel = consoleChannel(out);
  const body = channel.compose(release(), { now: NOW, unsubscribeUrl: null });
  return channel.send('', body, { deliveryId: 'delivery-1', uncertainSince: null });
}

test.each([
  ['a pipe', {}, 'docker 4.6.0: no SDK breaks found'],
  ['a terminal without colours', { isTTY: true, hasColors: () => false }, 'docker 4.6.0: no SDK breaks found'],
  ['a terminal', { isTTY: true, hasColors: () => true }, '\x1b[1;32mdocker 4.6.0: no SDK breaks found\x1b[0m'],
])('printing to %s', async (_, terminal, firstLine) => {
  const out = Object.assign(new PassThrough(), terminal);
  expect(await print(out)).toEqual({ result: 'sent' });
  expect(String(out.read()).split('\n')[0]).toBe(firstLine);
});

test('a message that could not be written is not counted as sent', async () => {
  const full = new Writable({ write: (_chunk, _encoding, done) => done(new Error('disk full')) }).on('error', () => {});
  expect(await print(full)).toMatchObject({ result: 'retry', reason: expect.stringContaining('disk full') });
});
