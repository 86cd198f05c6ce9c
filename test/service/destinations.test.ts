import { describe, expect, test } from 'vitest';
import { parseDestination } from '../../src/channels/destination.js';
import { DAY, MINUTE } from '../../src/support/units.js';
import { install, SETUPS } from '../support/service.js';
import { visibleText } from '../support/slack.js';

const [NPM, PYPI] = ['@pulumi/acme', 'pulumi-acme'];
const subscription = (to, settings) => ({ name: 'team', packages: NPM, to, ...settings });

async function watching(setup, subscriptions) {
  const world = await install(setup, { subscriptions });
  world.clock = Date.parse('2030-01-07T10:00Z');
  world.slack.fail({ error: 'channel_not_found', channel: '#opps', times: Infinity });
  for (const name of [NPM, PYPI]) world.publish(name, '1.0.0');
  await world.settle();
  const change = (...changed) => {
    world.configure({ subscriptions: changed });
    return world.once();
  };
  return { world, change };
}

test.each([
  ['slack:ops', '#ops'],
  ['Slack: #Ops', '#ops'],
  ['slack:Dev', '#dev'],
  ['slack:#DEV', '#dev'],
  ['slack:C0123456', 'C0123456'],
])('%s is the channel %s', (written, target) => {
  expect(parseDestination(written)).toEqual({ channel: 'slack', target });
});

test('a channel that is spelled in several ways gets an alert once', async () => {
  const subscriptions = [subscription(['slack:#ops', 'slack:Ops']), subscription('slack:ops', { name: 'other' })];
  const { world } = await watching('embedded', subscriptions);
  world.publish(NPM, '1.1.0');
  await world.once();
  expect(world.slack.messages.map(({ channel }) => channel)).toEqual(['#ops']);
  expect(await world.withService(({ config }) => config.subscriptions[0].to)).toEqual(['slack:#ops']);
});

describe.each(SETUPS)('%s', (setup) => {
  test('a corrected channel gets what was refused and what came since, and no other channel does', async () => {
    const bystander = subscription('slack:C02', { name: 'new' });
    const { world, change } = await watching(setup, [subscription(['slack:C01', 'slack:#opps'])]);
    world.publish(NPM, '1.1.0');
    expect(await world.once()).toEqual(['slack:#opps refused 1 message']);
    world.publish(NPM, '1.2.0');
    expect(await change(subscription(['slack:C01', 'slack:#ops']), bystander)).toEqual([]);

    const both = ['acme 1.1.0: no SDK breaks found', 'acme 1.2.0: no SDK breaks found'];
    expect(['#ops', 'C01', 'C02'].map(world.headlines)).toEqual([both, both, []]);
  });
});

test('what was sent is not handed over, nor what the new channel has had', async () => {
  const other = subscription('slack:C02', { name: 'other' });
  const { world, change } = await watching('embedded', [subscription(['slack:C01', 'slack:#opps']), other]);
  world.publish(NPM, '1.1.0');
  await world.once();
  await change(subscription(['slack:C03', 'slack:#opps']), other);
  await change(subscription(['slack:C03', 'slack:C02']), other);
  expect(['C01', 'C02', 'C03'].map((channel) => world.posts(channel).length)).toEqual([1, 1, 0]);
});

test('a digest follows its subscription to another kind of destination', async () => {
  const { world, change } = await watching('embedded', [subscription('slack:C01', { digest: 'daily' })]);
  world.publish(NPM, '1.1.0');
  await world.settle(5 * MINUTE);
  await change(subscription('email:ops@example.com', { digest: 'daily' }));
  await world.settle(DAY);
  expect(world.smtp.messages.map(({ text }) => text)).toEqual([expect.stringContaining('acme 1.0.0 → 1.1.0')]);
  expect(world.posts()).toEqual([]);
});

test('a digest that was handed over is not told again to the old destination when it comes back', async () => {
  const daily = (to) => subscription(to, { digest: 'daily' });
  const { world, change } = await watching('embedded', [daily('slack:C01')]);
  world.publish(NPM, '1.1.0');
  await world.settle(5 * MINUTE);
  for (const to of ['slack:C02', 'slack:C01']) {
    await change(daily(to));
    await world.settle(DAY);
  }
  expect(['C01', 'C02'].map((channel) => world.posts(channel).length)).toEqual([0, 1]);
});

test('a refused withdrawal of several versions survives a wrong correction, and the way back', async () => {
  const to = (channel) => subscription(channel, { packages: PYPI });
  const { world, change } = await watching('embedded', [to('slack:C01')]);
  world.publish(PYPI, '1.1.0');
  await world.once();
  world.slack.fail({ error: 'not_in_channel', channel: 'C01' });
  world.registry.quarantine(PYPI);
  await world.once();
  await change(to('slack:#opps'));
  await change(to('slack:C01'));
  expect(world.headlines().slice(1)).toEqual(['acme 1.1.0: quarantined on PyPI']);
  expect(visibleText(world.posts()[1])).toContain('1 other version (1.0.0)');
});
