// Real releases, real registries, real Redis, PostgreSQL and SMTP, and the built command.
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../support/ports.js';
import { startPythonIndex } from '../support/python-index.js';
import { npmTarball, wheel } from '../support/releases.js';
import { install, SETUPS } from '../support/service.js';
import { visibleText } from '../support/slack.js';
import { startVerdaccio } from '../support/verdaccio.js';

let npm;
beforeAll(async () => {
  npm = await startVerdaccio();
  return npm.stop;
});

describe.each(SETUPS)('%s', (setup) => {
  test('each real release becomes one Slack message and one email, once', async () => {
    const [newTarball, newWheel] = [npmTarball('@pulumi/docker', '4.6.0'), wheel('pulumi-docker', '4.8.1')];
    const pypi = await startPythonIndex();
    onTestFinished(() => Promise.all([npm.unpublish('@pulumi/docker'), pypi.stop()]));
    await npm.publish(npmTarball('@pulumi/docker', '4.5.5'));
    await pypi.publish(wheel('pulumi-docker', '4.8.0'));
    const world = await install(setup, {
      poll: '200ms',
      twinWait: '200ms',
      registries: { npm: { url: npm.url }, pypi: { url: pypi.url } },
      subscriptions: [{ name: 'platform', packages: 'docker', to: ['slack:C01', 'email:ops@example.com'] }],
    });
    const service = await world.start();
    await waitFor('the first polls', () => service.stderr.match(/"msg":"Watching"/g)?.length === 2);
    const delivered = (count) =>
      waitFor('the alert', () => world.posts().length === count && world.smtp.messages.length === count);

    await npm.publish(newTarball);
    await delivered(1);
    await pypi.publish(newWheel);
    await delivered(2);
    expect(await service.stop()).toBe(0);

    const expected = ['docker 4.6.0: breaking type changes in a minor', 'docker 4.8.1: no SDK breaks found'];
    expect(world.headlines()).toEqual(expected);
    expect(world.smtp.messages.map(({ subject }) => subject)).toEqual(
      expected.map((line) => expect.stringContaining(line)),
    );
    for (const text of [visibleText(world.posts()[0]), world.smtp.messages[0].text]) {
      expect(text).toContain('map<any> → map<string> on 11 inputs');
    }
    expect(world.smtp.messages[0].html).toContain('map&lt;any&gt; → map&lt;string&gt;');
    expect(service.stderr).not.toContain(world.slack.token);

    expect(await world.cli('run', '--once')).toMatchObject({ code: 0, stdout: '' });
    expect([world.posts().length, world.smtp.messages.length]).toEqual([2, 2]);
  });
});
