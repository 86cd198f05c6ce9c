// The faults of a run. Each lasts until it has hit something, and is then mended; the service has to recover by itself.
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '../support/ports.js';

const OUTAGE = 1500;

/** `provoke` publishes one more release, for a fault that needs a download or a message to hit. */
export function faultsOf({ fleet, roles, registry, slack, smtp, redis, postgres, disk, ledger, provoke }) {
  const isSender = (role) => role === 'notifier' || role === 'all';
  const kill = (index) => (isSender(roles[index]) ? ledger.killingSender(() => fleet.kill(index)) : fleet.kill(index));

  /** Waits until `count` has grown. */
  async function hit(name, count) {
    const before = count();
    provoke();
    await waitFor(`the fault "${name}" to hit`, () => count() > before, 120_000);
  }

  async function killSendersInMidSend() {
    slack.fail({ hang: true, channel: 'webhook:hook' });
    await hit('a hanging send', () => slack.messages.filter(({ unconfirmed }) => unconfirmed).length);
    await Promise.all(roles.flatMap((role, index) => (isSender(role) ? [kill(index)] : [])));
  }

  const kills = [
    ...roles.map((role, index) => [`kill -9 ${role} ${index}`, () => kill(index)]),
    ['kill -9 between sending and recording', killSendersInMidSend],
  ];
  const registryFaults = ['429', '500', 'missing-file', 'stale', 'stall', 'cut'].map((kind) => [
    `registry ${kind}`,
    async () => {
      const mend = registry.fail(kind);
      await hit(kind, () => registry.requests.filter(({ fault }) => fault === kind).length);
      // Longer than the client's own quick retries.
      await sleep(OUTAGE);
      mend();
    },
  ]);
  // These wait in the stand-ins for the next messages.
  const channelFaults = [
    ['Slack 429', () => slack.fail({ status: 429, retryAfter: 1, times: 3 })],
    ['Slack ok:false', () => slack.fail({ error: 'service_unavailable', channel: 'C01', times: 2 })],
    ['Slack timeout after accepting', () => slack.fail({ hang: true, channel: 'C01' })],
    ['webhook timeout after accepting', () => slack.fail({ hang: true, channel: 'webhook:hook' })],
    ['SMTP 451', () => smtp.fail({ code: 451, times: 2 })],
    ['SMTP drop after the body', () => smtp.fail({ drop: true })],
  ];
  if (!redis) return [...kills, ...registryFaults, ...channelFaults];

  async function restart(server) {
    await server.halt();
    await sleep(OUTAGE);
    await server.start();
  }
  async function spoilDisk() {
    disk.spoil();
    await hit(disk.kind, () => fleet.logged(/is full|Cannot write to the archive cache/g));
    disk.mend();
  }
  const serverFaults = [
    ['Redis flushed', () => redis.command('flushall')],
    ['Redis restarted empty', () => restart(redis)],
    ['PostgreSQL restarted', () => restart(postgres)],
    [disk.kind, spoilDisk],
  ];
  return [...kills, ...registryFaults, ...channelFaults, ...serverFaults];
}
