// What the TypeScript compiler writes into every JavaScript file, as sources of patterns.

/** `require("@pulumi/pulumi")`. */
const REQUIRE = String.raw`require\("[\w@./-]+"\)`;

/** One line of the opening of a file. None of them gives a resource or a type any behaviour. */
export const PREAMBLE_LINE = [
  '"use strict";',
  '//.*',
  String.raw`Object\.defineProperty\(exports, "__esModule", \{ value: true \}\);`,
  // `exports.Bucket = exports.Queue = void 0;`
  String.raw`(?:exports\.\w+ = )+void 0;`,
  // `const pulumi = __importStar(require("@pulumi/pulumi"));`
  String.raw`const \w+ = (?:${REQUIRE}|__importStar\(${REQUIRE}\));`,
].join('|');

/** `var __importStar = (this && this.__importStar) || function (mod) {`, with the lines of its body. */
export const HELPER = String.raw`var __\w+ = \(this && this\.__\w+\) \|\| .*(?:\n[ }].*){1,30}`;

/** Words of an SDK's behaviour, and what opens a comment or a long string. No real helper has any. */
const NOT_IN_HELPERS = /class|pulumi|__config|ProvideDefaults|[iI]nputs|\b(?:args|opts)\b|[/`\\]/;

/** Whether what `HELPER` matched can be passed over without changing the meaning of the rest. */
export function isHarmless(helper: string): boolean {
  return !NOT_IN_HELPERS.test(helper);
}

/** A backtick, or a backslash that ends a line. Without one, no line starts inside a string. */
export const STRING_OVER_LINES = /`|\\[\r\n]/;
