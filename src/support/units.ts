export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const MEBIBYTE = 1024 * 1024;

const TIME_UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

/** `90s`, `1h30m`, `180d` or `0` in milliseconds; null for anything else. */
export function parseDuration(text: string): number | null {
  const compact = text.replace(/\s/g, '').toLowerCase();
  if (compact === '0') return 0;
  // `1h30m` gives `1h` and `30m`.
  const parts = [...compact.matchAll(/(\d+(?:\.\d+)?)(ms|[smhdw])/gy)];
  if (parts.length === 0 || parts.map(([part]) => part).join('') !== compact) return null;
  return Math.round(parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (TIME_UNITS[unit] ?? 0), 0));
}

/** `512MiB` or `2GiB` in bytes, also in Kubernetes' spelling (`2Gi`); null for anything else. */
export function parseSize(text: string): number | null {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)\s*([mg])i?b?$/i.exec(text.trim()) ?? [];
  return unit ? Math.round(Number(amount) * MEBIBYTE * (unit.toLowerCase() === 'g' ? 1024 : 1)) : null;
}

/** A span in its largest fitting unit: `40 min`, `3 h`. */
export function formatDuration(ms: number): string {
  if (ms < MINUTE) return `${Math.max(0, Math.round(ms / SECOND))} s`;
  if (ms < 2 * HOUR) return `${Math.round(ms / MINUTE)} min`;
  return ms < 2 * DAY ? `${Math.round(ms / HOUR)} h` : `${Math.round(ms / DAY)} days`;
}
