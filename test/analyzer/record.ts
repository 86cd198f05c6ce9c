// Records today's reports beside the analyzer's version: `npx tsx test/analyzer/record.ts`.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { analyseFixedPairs, RECORD, readRecord } from './digests.js';

/** Each release leaves a folder in test/promises/, with a report that it made. */
const PROMISES = new URL('../promises/', import.meta.url);
const released = readdirSync(PROMISES, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(
    ({ name }) => JSON.parse(readFileSync(new URL(`${name}/answers.json`, PROMISES), 'utf8')).report.analyzerVersion,
  );

const [old, now] = [readRecord(), await analyseFixedPairs()];
const changed = Object.keys(now.digests).filter(
  (pair) => pair in old.digests && old.digests[pair] !== now.digests[pair],
);
const isRenumbered = old.analyzerVersion !== now.analyzerVersion;
if (released.includes(now.analyzerVersion) && (changed.length > 0 || isRenumbered)) {
  console.error(`Analyzer ${now.analyzerVersion} is released. Raise ANALYZER_VERSION in src/compare/compare.ts first.`);
  process.exit(1);
}
writeFileSync(RECORD, `${JSON.stringify(now, null, 2)}\n`);
console.log(`Recorded for analyzer ${now.analyzerVersion}. Changed: ${changed.join(', ') || 'nothing'}.`);
