import { type Contents, contentsOf } from '../../render/page/contents.js';
import type { ComparisonRow } from '../../store/comparisons.js';
import { loadReport } from '../../store/reports.js';
import type { Db } from '../../store/tables.js';

/** A huge release's report takes some ten megabytes once parsed. */
const CAPACITY = 6;

export type ReportCache = (comparison: ComparisonRow) => Promise<Contents>;

/** Keeps the reports read last, since one page asks for its report again with every file that it loads. */
export function createReportCache(db: Db): ReportCache {
  const cached = new Map<number, Promise<Contents>>();
  return ({ id }) => {
    const contents = cached.get(id) ?? loadReport(db, id).then(contentsOf);
    contents.catch(() => cached.delete(id));
    cached.delete(id);
    cached.set(id, contents);
    for (const oldest of [...cached.keys()].slice(0, -CAPACITY)) cached.delete(oldest);
    return contents;
  };
}
