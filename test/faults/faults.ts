// The faults of a run. Each starts, lasts a moment, and is mended; the service has to recover by itself.
import { setTimeout as sleep } from 'node:timers/promises';

const MOMENT = 1500;

/** `ledger` is told of every fault that can fall between sending a message and recording it. */
export function faultsOf({ fleet, roles, registry, slack, smtp, redis, postgres, disk, ledger }) {
  const during = async (mend) => {
    await sleep(MOMENT);
    await mend();
  };
  const kills = roles.map((role, index) => [
    `kill -9 ${role} ${index}`,
    () => (role === 'notifier' || role === 'all' ? ledger.interruption(() => fleet.kill(index)) : fleet.kill(index)),
  ]);
  const registryFaults = ['429', '500', 'missing-file', 'stale', 'stall', 'cut'].map((kind) => [
    `registry ${kind}`,
    () => during(registry.fail(kind)),
  ]);
  const unconfirmed = (channel, inject) => () => {
    ledger.allowRepeat(channel);
    inject();
  };
  const channelFaults = [
    ['Slack 429', () => slack.fail({ status: 429, retryAfter: 1, times: 3 })],
    ['Slack ok:false', () => slack.fail({ error: 'service_unavailable', channel: 'C01', times: 2 })],
    ['Slack timeout after accepting', unconfirmed('bot', () => slack.fail({ hang: true, channel: 'C01' }))],
    [
      'webhook timeout after accepting',
      unconfirmed('webhook', () => slack.fail({ hang: true, channel: 'webhook:hook' })),
    ],
    ['SMTP 451', () => smtp.fail({ code: 451, times: 2 })],
    ['SMTP drop after the body', unconfirmed('email', () => smtp.fail({ drop: true }))],
  ];
  if (!redis) return [...kills, ...kills, ...kills, ...registryFaults, ...channelFaults];
  const restart = (server) => server.halt().then(() => during(server.start));
  const serverFaults = [
    ['Redis flushed', () => redis.command('flushall')],
    ['Redis restarted empty', () => restart(redis)],
    ['PostgreSQL restarted', () => ledger.interruption(() => restart(postgres))],
    [
      disk.kind,
      () => {
        disk.spoil();
        return during(disk.mend);
      },
    ],
  ];
  return [...kills, ...registryFaults, ...channelFaults, ...serverFaults];
}
