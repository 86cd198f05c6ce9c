// Most of a resource's compiled code says nothing about its behaviour. Where the rest is equal in two releases, as it
// nearly always is, neither need be parsed. The rest is only ever compared: the parser gets the file as it is.
import { shortcut } from '../../shortcuts/switch.js';
import { HELPER, isHarmless, PREAMBLE_LINE, STRING_OVER_LINES } from './compiler.js';

/** A last line of `//# sourceMappingURL=bucket.js.map`. */
const SOURCE_MAP = /^\n\/\/# sourceMappingURL=[\w+/=:;,.]*\n?$/;

/** A comment whose opening has a line of its own; if it never closes, the rest of the file. */
const DOC_COMMENT = /\n *\/\*\*\n(?:[\s\S]*?\*\/|[\s\S]*)/g;

const HELPERS = new RegExp(`\\n${HELPER}`, 'g');

/** Passes a property along untouched: `resourceInputs["name"] = args?.name;`, or `… = state ? state.name : undefined;`. */
const PASS_THROUGH =
  /\n +(?:resourceInputs|inputs)\["\w+"\] = (?:undefined \/\*out\*\/|(?:args|state)\?\.\w+|(args|state) \? \1\.\w+ : undefined);(?=\r?\n)/g;

/**
 * Hands a property to the function that gives its nested type's defaults:
 * `resourceInputs["sku"] = args ? (args.sku ? pulumi.output(args.sku).apply(inputs.skuProvideDefaults) : undefined) : undefined;`
 */
const NESTED_DEFAULTS =
  /\n +resourceInputs\["\w+"\] = args \? (?:\(args\.\w+ \? pulumi\.output\(args\.\w+\)\.apply\([\w.]+ProvideDefaults\) : undefined\)|pulumi\.output\(args\.\w+\)\.apply\(v => v === undefined \? undefined : [\w.]+ProvideDefaults\(v\)\)) : undefined;(?=\n)/g;

/**
 * Repeats what the declarations say:
 * `if (args?.name === undefined && !opts.urn) { throw new Error("Missing required property 'name'"); }`
 */
const REQUIRED_CHECK =
  /\n +if \([\w!?.|=() ]+ && !opts\.urn\) \{\n +throw new Error\("Missing required property '\w+'"\);\n +\}/g;

/** The two methods of every resource: `static get(name, id, state, opts) { … }` and `static isInstance(obj) { … }`. */
const STATICS =
  /\n {4}static (?:get\(name, id, (?:state, )?opts\) \{\n {8}return new \w+\([\w ,.(){}:]+\);|isInstance\(obj\) \{\n {8}if \(obj === undefined \|\| obj === null\) \{\n {12}return false;\n {8}\}\n {8}return obj\['__pulumiType'\] === \w+\.__pulumiType;)\n {4}\}/g;

/**
 * What is then left of a file of one resource. A compiler states the token in one of the two places:
 *
 *     class Queue extends pulumi.CustomResource {
 *         static __pulumiType = 'aws:sqs/queue:Queue';
 *         constructor(name, args, opts) { … }
 *     }
 *     exports.Queue = Queue;
 *     Queue.__pulumiType = 'aws:sqs/queue:Queue';
 */
const ONE_RESOURCE = new RegExp(
  [
    String.raw`^(?:(?:${PREAMBLE_LINE}|/\*\*/)\n)*`,
    String.raw`class (\w+) extends pulumi\.CustomResource \{(?:\n/\*\*/)*`,
    String.raw`(?:\n {4}/\*\* @internal \*/\n {4}static __pulumiType = ('[\w:/.-]+');(?:\n/\*\*/)*)?`,
    String.raw`(\n {4}constructor\(name, \w+, opts\) \{(?:\n {8}.*)*\n {4}\})\n\}\nexports\.\1 = \1;`,
    String.raw`(?:\n/\*\* @internal \*/\n\1\.__pulumiType = ('[\w:/.-]+');)?\n$`,
  ].join(''),
);

/** Equal for two files only if their tokens, aliases, defaults, secrets and other options are. */
export const withoutBoilerplate = shortcut((source: string) => {
  const rest = withoutComments(source)
    .replace(HELPERS, (helper) => (isHarmless(helper) ? '' : helper))
    .replace(STATICS, '')
    .replace(PASS_THROUGH, '')
    .replace(NESTED_DEFAULTS, '')
    .replace(REQUIRED_CHECK, '');
  return asOneResource(rest) ?? rest;
});

function withoutComments(source: string): string {
  const lastLine = source.lastIndexOf('\n', source.length - 2);
  const code = lastLine > 0 && SOURCE_MAP.test(source.slice(lastLine)) ? source.slice(0, lastLine + 1) : source;
  // An empty comment stays in each one's place, since it may be what closes an earlier one.
  const bare = code.replace(DOC_COMMENT, (comment) => (comment.endsWith('*/') ? '\n/**/' : comment));
  // What looked like a comment may have been part of a string.
  return STRING_OVER_LINES.test(bare) ? code : bare;
}

/** The same text for the same class, whichever compiler wrote it. */
function asOneResource(code: string): string | undefined {
  const [, name, tokenInside, initializer = '', token = tokenInside] = ONE_RESOURCE.exec(code) ?? [];
  // A template or a comment that opens in the constructor could swallow what seems to follow it.
  if (!token || /`|\/\*/.test(initializer)) return undefined;
  return `${name} ${token}${initializer}`;
}
