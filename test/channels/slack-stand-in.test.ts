// The other tests mean little unless the stand-in refuses what Slack would.
import { expect, onTestFinished, test } from 'vitest';
import { startSlack } from '../support/slack.js';

const section = (text, fields = {}) => ({ type: 'section', text: { type: 'plain_text', text, ...fields } });

test.each([
  ['unescaped', { text: '<!channel>' }],
  ['unescaped', { blocks: [section('map<any>')] }],
  ['without verbatim', { blocks: [section('@here', { type: 'mrkdwn' })] }],
  ['over 3000 characters', { blocks: [section('x'.repeat(3001))] }],
  ['over 50 blocks', { blocks: Array(51).fill(section('x')) }],
  ['over 13,000 characters', { blocks: Array(5).fill(section('x'.repeat(3000))) }],
  ['empty text', { blocks: [section('')] }],
  ['unfurling', { unfurl_links: true }],
])('refuses a message as "%s"', async (violation, fields) => {
  const slack = await startSlack();
  onTestFinished(slack.stop);
  const { status } = await fetch(slack.webhookUrl('infra'), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ text: 'Hello', unfurl_links: false, unfurl_media: false, ...fields }),
  });
  expect([status, slack.messages, slack.violations]).toEqual([400, [], [expect.stringContaining(violation)]]);
});
