// Lists of values in a statement.
import { type RawBuilder, sql } from 'kysely';

/** Both stores limit a statement's parameters, to about 32,000 and 65,000. Yields nothing for no items. */
export function* batches<T>(items: readonly T[], size = 500): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** `not in`, for a list that may be empty, which PostgreSQL would reject. */
export function isNoneOf(column: string, values: readonly (string | number)[]): RawBuilder<boolean> {
  return values.length > 0 ? sql`${sql.ref(column)} not in (${sql.join(values)})` : sql`true`;
}
