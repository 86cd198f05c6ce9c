import { batches } from '../store/batches.js';
import { addDelivery } from '../store/deliveries.js';
import { counted } from '../support/words.js';
import { findProblems, type Problem } from './problems.js';
import type { Service } from './service.js';

const NAMED = 10;

const keyOf = ({ kind, subject }: Problem) => `${kind} ${subject}`;

/**
 * Tells the operator of each serious trouble once, and again only if it has passed in between. Notices are at least
 * `spacing` apart, so that an outage is one message rather than one for each package as it goes stale.
 */
export async function tellOperator({ db, config, now }: Service, spacing: number): Promise<void> {
  const { operator } = config;
  if (!operator) return;
  const troubles = await findProblems(db, config.poll, now());
  const reported = await db.selectFrom('reported_troubles').selectAll().execute();
  const [current, known] = [new Set(troubles.map(keyOf)), new Set(reported.map(({ key }) => key))];
  for (const passed of batches([...known].filter((key) => !current.has(key)))) {
    await db.deleteFrom('reported_troubles').where('key', 'in', passed).execute();
  }

  const fresh = troubles.filter((trouble) => trouble.serious && !known.has(keyOf(trouble)));
  const [first] = fresh;
  if (!first || reported.some(({ reported_at }) => now() - reported_at < spacing)) return;
  await db.transaction().execute(async (trx) => {
    let untold = 0;
    for (const batch of batches(fresh)) {
      const inserted = await trx
        .insertInto('reported_troubles')
        .values(batch.map((trouble) => ({ key: keyOf(trouble), reported_at: now() })))
        .onConflict((conflict) => conflict.doNothing())
        .returning('key')
        .execute();
      untold += inserted.length;
    }
    if (untold === 0) return;
    const others = fresh.length > 1 ? `, and ${counted(fresh.length - 1, 'more problem')}` : '';
    const lines = [
      ...fresh.slice(0, NAMED).map(({ subject, problem, reason }) => `${subject} ${problem}: ${reason}`),
      'provider-watch status lists everything. Once the cause is fixed, provider-watch retry tries failed work again.',
    ];
    const title = `provider-watch: ${first.subject} ${first.problem}${others}`;
    await addDelivery(trx, { destination: operator, message: { kind: 'notice', title, lines } }, now());
  });
}
