// Most of a resource's compiled code says nothing about its behaviour. What is left seldom differs between two
// releases, and then need not be parsed.

const SOURCE_MAP = /^\n\/\/# sourceMappingURL=[\w+/=:;,.]*\n?$/;
const DOC_COMMENT = /\n *\/\*\*\n(?:[\s\S]*?\*\/|[\s\S]*)/g;
/** Only in a string that spans lines could something look like a comment at the start of a line, and be none. */
export const STRING_OVER_LINES = /`|\\[\r\n]/;

/** The functions that the compiler writes out in every file. */
const HELPER = /\nvar __\w+ = \(this && this\.__\w+\) \|\| .*(?:\n[ }].*){1,30}/g;
/** What no real helper has, and what would let a false one change the meaning of the rest. */
const TELLING = /class|pulumi|__config|[iI]nputs|\b(?:args|opts)\b|[/`\\]/;
/** Lines that pass a property along untouched. */
const PASS_THROUGH =
  /\n +(?:resourceInputs|inputs)\["\w+"\] = (?:undefined \/\*out\*\/|(?:args|state)\?\.\w+|(args|state) \? \1\.\w+ : undefined);(?=\r?\n)/g;
/** Lines that hand a property to the function that gives its nested type's defaults. */
const NESTED_DEFAULTS =
  /\n +resourceInputs\["\w+"\] = args \? (?:\(args\.\w+ \? pulumi\.output\(args\.\w+\)\.apply\([\w.]+ProvideDefaults\) : undefined\)|pulumi\.output\(args\.\w+\)\.apply\(v => v === undefined \? undefined : [\w.]+ProvideDefaults\(v\)\)) : undefined;(?=\n)/g;
/** The declarations say what is required. */
const REQUIRED_CHECK =
  /\n +if \([\w!?.|=() ]+ && !opts\.urn\) \{\n +throw new Error\("Missing required property '\w+'"\);\n +\}/g;
/** The two static methods of every resource. */
const STATICS =
  /\n {4}static (?:get\(name, id, (?:state, )?opts\) \{\n {8}return new \w+\([\w ,.(){}:]+\);|isInstance\(obj\) \{\n {8}if \(obj === undefined \|\| obj === null\) \{\n {12}return false;\n {8}\}\n {8}return obj\['__pulumiType'\] === \w+\.__pulumiType;)\n {4}\}/g;
const ALIASES =
  /\n +const aliasOpts = \{ aliases: \[(?:\{ type: "[\w:/.-]+" \}(?:, )?)*\] \};\n +opts = pulumi\.mergeOptions\(opts, aliasOpts\);/;

const REQUIRE = String.raw`require\("[\w@./-]+"\)`;
/** The source of a pattern for a compiled `import * as`. */
export const IMPORT = String.raw`const \w+ = (?:${REQUIRE}|__importStar\(${REQUIRE}\));`;

/** A file of one resource, as any compiler lays it out. Captures its name, token, constructor, and token again. */
const ONE_RESOURCE = new RegExp(
  [
    String.raw`^"use strict";(?:\n(?://.*|Object\.defineProperty\(exports, "__esModule", \{ value: true \}\);`,
    String.raw`|exports\.\w+ = void 0;|${IMPORT}|/\*\*/))*`,
    String.raw`\nclass (\w+) extends pulumi\.CustomResource \{(?:\n/\*\*/)*`,
    String.raw`(?:\n {4}/\*\* @internal \*/\n {4}static __pulumiType = ('[\w:/.-]+');(?:\n/\*\*/)*)?`,
    String.raw`(\n {4}constructor\(name, \w+, opts\) \{(?:\n {8}.*)*\n {4}\})\n\}\nexports\.\1 = \1;`,
    String.raw`(?:\n/\*\* @internal \*/\n\1\.__pulumiType = ('[\w:/.-]+');)?\n$`,
  ].join(''),
);

export function essenceOf(source: string): string {
  const lastLine = source.lastIndexOf('\n', source.length - 2);
  const code = lastLine > 0 && SOURCE_MAP.test(source.slice(lastLine)) ? source.slice(0, lastLine + 1) : source;
  // An empty comment stays, since it may be what closes an earlier one.
  const bare = code.replace(DOC_COMMENT, (comment) => (comment.endsWith('*/') ? '\n/**/' : comment));
  const essence = (STRING_OVER_LINES.test(bare) ? code : bare)
    .replace(HELPER, (helper) => (TELLING.test(helper) ? helper : ''))
    .replace(STATICS, '')
    .replace(PASS_THROUGH, '')
    .replace(NESTED_DEFAULTS, '')
    .replace(REQUIRED_CHECK, '');
  return asOneResource(essence) ?? essence;
}

/** The same class, whichever compiler wrote it. */
function asOneResource(essence: string): string | undefined {
  const [, name, inside, initializer = '', token = inside] = ONE_RESOURCE.exec(essence) ?? [];
  if (!token || /`|\/\*/.test(initializer)) return undefined;
  return `class ${name} {\n    static __pulumiType = ${token};${initializer}\n}`;
}

/** Aliases matter only once the token changes, which shows in the rest. */
export function withoutAliases(essence: string): string {
  return essence.replace(ALIASES, '');
}
