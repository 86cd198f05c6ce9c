import { addDelivery } from '../store/deliveries.js';
import { forgetReported, markReported, reportedProblems } from '../store/reported-problems.js';
import { inTransaction } from '../store/transactions.js';
import { counted } from '../support/words.js';
import { findProblems, type Problem } from './problems.js';
import type { Service } from './service.js';

const MOST_NAMED = 10;

const keyOf = ({ kind, subject }: Problem) => `${kind} ${subject}`;

/**
 * Tells the operator of each serious problem once, and again only if it has passed in between. Notices are at least
 * `spacing` apart, so that an outage is one message rather than one for each package as it goes stale.
 */
export async function tellOperator({ db, config, now }: Service, spacing: number): Promise<void> {
  const { operator } = config;
  if (!operator) return;
  const problems = await findProblems(db, config.poll, now());
  const reported = await reportedProblems(db);
  const [current, known] = [new Set(problems.map(keyOf)), new Set(reported.map(({ key }) => key))];
  const passed = [...known].filter((key) => !current.has(key));
  await forgetReported(db, passed);

  const fresh = problems.filter((problem) => problem.serious && !known.has(keyOf(problem)));
  const [first] = fresh;
  if (!first || reported.some(({ reported_at }) => now() - reported_at < spacing)) return;
  await inTransaction(db, async (trx) => {
    if ((await markReported(trx, fresh.map(keyOf), now())) === 0) return;
    const others = fresh.length > 1 ? `, and ${counted(fresh.length - 1, 'more problem')}` : '';
    const lines = [
      ...fresh.slice(0, MOST_NAMED).map(({ subject, problem, reason }) => `${subject} ${problem}: ${reason}`),
      'provider-watch status lists everything. Once the cause is fixed, provider-watch retry tries failed work again.',
    ];
    const title = `provider-watch: ${first.subject} ${first.problem}${others}`;
    await addDelivery(trx, { destination: operator, message: { kind: 'notice', title, lines } }, now());
  });
}
