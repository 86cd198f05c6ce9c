// SARIF 2.1.0, for code scanning.
import { NOT_CHECKED } from '../../report/assessment.js';
import type { RepositoryReport } from '../../report/repository.js';
import { RULES, type Rule } from '../../report/rules.js';
import { PRODUCT_VERSION } from '../../support/product.js';
import { oneLine } from '../untrusted.js';
import { type Remark, remarksOn } from './remarks.js';

const DOUBT = {
  id: NOT_CHECKED,
  shortDescription: { text: 'Not checked' },
  fullDescription: { text: 'Something could not be read, and may hide the use of a change' },
  help: { text: 'Check it by hand, and run `pulumi preview`' },
};

export function sarifLog(report: RepositoryReport, prefix: string): object {
  const remarks = remarksOn(report, prefix);
  const used = new Set(remarks.map(({ use }) => use?.rule));
  const rules = [...used].map((rule) => (rule ? descriptorOf(rule) : DOUBT));
  const driver = { name: 'provider-watch', version: PRODUCT_VERSION, rules };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, results: remarks.map(resultOf) }],
  };
}

function descriptorOf(rule: Rule): object {
  const { title, meaning, remedy } = RULES[rule];
  return { id: rule, shortDescription: { text: title }, fullDescription: { text: meaning }, help: { text: remedy } };
}

function resultOf({ level, file, line, update, message, use }: Remark): object {
  const uri = file.split('/').map(encodeURIComponent).join('/');
  const kind = use?.waiver?.startsWith('--ignore ') ? 'external' : 'inSource';
  return {
    ruleId: use?.rule ?? NOT_CHECKED,
    level,
    message: { text: plain(`${update}: ${message}`) },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } }],
    ...(use?.waived && { suppressions: [{ kind, justification: use.waiver }] }),
  };
}

/** In a message, `[text](target)` would be a link, and `{0}` a placeholder. */
function plain(text: string): string {
  return oneLine(text, 1000)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');
}
