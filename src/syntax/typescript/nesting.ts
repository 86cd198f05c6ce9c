// oxc-parser is native code that recurses without a limit, and overflowing its stack ends the process.

/** The parser survives 4,000 brackets, which cost it the most. A bracket counts for five, so 1,000 are allowed. */
const MAX_DEPTH = 5000;
const BRACKET_DEPTH = 5;

/** A comment, a string, or something that nests or ends nesting. Its last character tells which. */
const TOKEN =
  /\/\*(?:[\s\S]*?\*\/|[\s\S]*)|\/\/[^\n]*\n?|(["'])[^\n]*?(?:(?<!\\)\1|\n|$)|[-()[\]{}<>;,!~?:=+*]|\b(?:keyof|typeof|new|void|delete|await|yield|do)\b/g;

/**
 * Estimates how deep a parser of JavaScript or TypeScript would go. Besides brackets, it counts the operators of an
 * unfinished expression, since `a => a => …` and `!!!…` recurse too.
 */
export function isNestedTooDeeply(text: string): boolean {
  if (text.length * BRACKET_DEPTH <= MAX_DEPTH) return false;
  /** The depth just inside each open bracket. */
  const open: number[] = [];
  let [depth, angles] = [0, 0];
  TOKEN.lastIndex = 0;
  while (depth + angles * BRACKET_DEPTH <= MAX_DEPTH) {
    if (!TOKEN.test(text)) return false;
    switch (text[TOKEN.lastIndex - 1]) {
      case '(':
      case '[':
      case '{':
        depth += BRACKET_DEPTH;
        open.push(depth);
        break;
      case ')':
      case ']':
        // One level stays, since what follows may be nested in this statement, as after `if (a)`.
        depth = (open.pop() ?? BRACKET_DEPTH) - BRACKET_DEPTH + 1;
        break;
      case '}':
        open.pop();
        depth = open.at(-1) ?? 0;
        break;
      case ';':
        angles = 0;
        depth = open.at(-1) ?? 0;
        break;
      case ',':
        depth = open.at(-1) ?? 0;
        break;
      case '<':
        angles++;
        break;
      case '>':
        angles = Math.max(0, angles - 1);
        break;
      case '/':
      case '\n':
      case '"':
      case "'":
        break;
      default:
        depth++;
    }
  }
  return true;
}
