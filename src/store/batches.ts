/** Both stores limit a statement's parameters, to about 32,000 and 65,000. Yields nothing for no items. */
export function* batches<T>(items: readonly T[], size = 500): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
