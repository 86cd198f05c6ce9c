import type { RepositoryReport } from '../report/repository.js';
import { asJson, stdoutStyle } from './terminal.js';

/** `prefix` is the checked folder's place in its clone, for the formats whose paths start at the top. */
type Format = (report: RepositoryReport, prefix: string) => Promise<string>;

export const OUTDATED_FORMATS = {
  text: async (report) => (await import('../render/repository/outdated-text.js')).outdatedText(report, stdoutStyle()),
  json: async (report) => asJson(report),
  markdown: async (report) => (await import('../render/repository/plan.js')).upgradePlan(report),
} satisfies Record<string, Format>;

export const PR_FORMATS = {
  text: async (report) => (await import('../render/repository/review-text.js')).reviewText(report, stdoutStyle()),
  json: async (report) => asJson(report),
  markdown: async (report) => (await import('../render/repository/review-markdown.js')).reviewMarkdown(report),
  github: async (report, prefix) => (await import('../render/repository/annotations.js')).annotations(report, prefix),
  sarif: async (report, prefix) => asJson((await import('../render/repository/sarif.js')).sarifLog(report, prefix)),
} satisfies Record<string, Format>;
