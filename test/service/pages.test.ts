// The pages of the built service, on both stores.
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { startService } from '../support/cli.js';
import { freePort, waitFor } from '../support/ports.js';
import { npmTarball } from '../support/releases.js';
import { install, SETUPS } from '../support/service.js';
import { startVerdaccio } from '../support/verdaccio.js';

let npm;
let browser;
beforeAll(async () => {
  [npm, browser] = await Promise.all([startVerdaccio(), launchBrowser()]);
  return () => Promise.all([npm.stop(), browser.close()]);
});

describe.each(SETUPS)('%s', (setup) => {
  test('a delivered alert leads to the line behind its finding', async () => {
    const newTarball = npmTarball('@pulumi/docker', '4.6.0');
    onTestFinished(() => npm.unpublish('@pulumi/docker'));
    for (const version of ['4.2.4', '4.5.5']) await npm.publish(npmTarball('@pulumi/docker', version));
    const listen = `127.0.0.1:${await freePort()}`;
    const world = await install(setup, {
      poll: '200ms',
      twinWait: '0',
      registries: { npm: { url: npm.url } },
      web: { publicUrl: `http://${listen}`, password: 'the-password' },
      subscriptions: [{ name: 'platform', packages: 'npm:@pulumi/docker', to: ['slack:C01', 'email:ops@example.com'] }],
    });
    const service = await startService([], { cwd: world.folder, env: { PROVIDER_WATCH_LISTEN: listen } });
    onTestFinished(() => service.stop('SIGKILL'));
    await waitFor('the first poll', () => service.stderr.includes('"msg":"Watching"'));
    await npm.publish(newTarball);
    await waitFor('the alert', () => world.posts().length === 1 && world.smtp.messages.length === 1);

    const page = await browser.newPage({ httpCredentials: { username: 'reader', password: 'the-password' } });
    onTestFinished(() => page.close());
    await page.setContent(world.smtp.messages[0].html);
    await page.getByRole('link', { name: 'Full report' }).click();
    await page.getByRole('link', { name: 'package/container.d.ts:740' }).click();
    expect(await page.locator(':target > code').innerText()).toBe('    logOpts?: pulumi.Input<{');
    expect(await page.locator(':target + .run mark').allInnerTexts()).toEqual(['any', 'pulumi.Input<string>']);

    const address = `http://${listen}/npm/@pulumi/docker/4.5.5/4.6.0`;
    expect(page.url().split('#')[0]).toBe(address);
    expect(JSON.stringify(world.posts()[0].blocks)).toContain(address);
    expect([(await fetch(address)).status, (await fetch(`http://${listen}/healthz`)).status]).toEqual([401, 200]);
    expect(await (await page.request.get(`${address}.patch`)).text()).toBe(
      (await world.cli('diff', 'npm:@pulumi/docker', '4.5.5', '4.6.0', '--format', 'patch')).stdout,
    );

    await page.getByRole('link', { name: 'provider-watch' }).click();
    expect(await page.locator('.release .badge').first().innerText()).toBe('Breaking');
    await page.locator('.watched').click();
    await page.getByRole('link', { name: '4.2.4 → 4.5.5' }).click();
    await page.locator('.verdict').waitFor({ timeout: 60_000 });
    expect(await page.title()).toBe('@pulumi/docker 4.2.4 → 4.5.5 · provider-watch');
    expect(world.posts()).toHaveLength(1);
  });
});

test('replicas share one limit on on-demand comparisons', async () => {
  const world = await install('cluster', {
    subscriptions: [{ name: 'platform', packages: '@acme/widget', to: 'console' }],
  });
  for (let minor = 0; minor <= 30; minor++) world.publish('@acme/widget', `1.${minor}.0`);
  await world.once();
  const replicas = await Promise.all([world.start('--role', 'web'), world.start('--role', 'web')]);

  const ask = async (_, n) => (await fetch(`${replicas[n % 2].url}/npm/@acme/widget/1.0.0/1.${n + 1}.0`)).status;
  const statuses = await Promise.all(Array.from({ length: 30 }, ask));
  expect(statuses.sort()).toEqual([...Array(20).fill(202), ...Array(10).fill(429)]);
});
