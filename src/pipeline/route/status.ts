// Why alerts wait, and why recent ones were dropped, as `status --json` shows it.
import { DROP_REASONS, WAIT_REASONS } from '../../alerts/reasons.js';
import { packageId } from '../../ecosystems/package.js';
import { recentDrops } from '../../store/drops.js';
import { waitingAlerts } from '../../store/pending-alerts.js';
import type { Db } from '../../store/tables.js';

export type RoutingStatus = Awaited<ReturnType<typeof readRoutingStatus>>;

const iso = (time: number) => new Date(time).toISOString();

export async function readRoutingStatus(db: Db, now: number) {
  return {
    waitingAlerts: (await waitingAlerts(db)).map((row) => ({
      destination: row.destination,
      package: packageId(row),
      version: row.version,
      kind: row.kind,
      reason: row.reason,
      explanation: WAIT_REASONS[row.reason],
      since: iso(row.created_at),
      until: row.wait_until === null ? null : iso(row.wait_until),
    })),
    droppedAlerts: (await recentDrops(db, now)).map((row) => ({
      destination: row.destination,
      package: packageId(row),
      version: row.version,
      kind: row.kind,
      reason: row.reason,
      explanation: DROP_REASONS[row.reason],
      droppedAt: iso(row.dropped_at),
    })),
  };
}
