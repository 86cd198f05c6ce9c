/** Both stores limit a statement's parameters, to about 32,000 and 65,000. Yields nothing for no items. */
export function* batches<T>(items: readonly T[], size = 500): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** PostgreSQL cannot hold NUL in text, and a reason that came from outside may be any length. */
export function storable(reason: string): string {
  return reason.replaceAll('\0', '').slice(0, 1000);
}
