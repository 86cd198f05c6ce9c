// The project's one Python grammar: that of the newest Python 3. It accepts and rejects what `ast.parse` does, which a
// test checks. The parsers on npm do not: tree-sitter's passes wrong indentation and misplaced arguments, and each of
// them rejects some valid code. Mistakes that only the compiler finds, such as `return` outside a function, pass.
import { UnreadableSource } from '../unreadable.js';
import { StatementParser } from './statement-parser.js';
import { Mistake } from './token-reader.js';
import { tokenize } from './tokens.js';
import type { PythonExpression, PythonStatement } from './tree.js';

export interface PythonModule {
  /** Without the lines that have a syntax error. */
  readonly body: readonly PythonStatement[];
  /** The first syntax error. */
  readonly error?: { readonly line: number; readonly message: string };
}

/** Code that is nested deeply enough to exhaust the stack throws a RangeError. */
export function parsePython(source: string): PythonModule {
  const parser = new StatementParser(source, tokenize(source));
  const body = parser.module();
  const mistake = source.includes('\0') ? new Mistake('a null byte', source.indexOf('\0')) : parser.firstMistake;
  if (!mistake) return { body };
  return { body, error: { line: source.slice(0, mistake.offset).split(/\r?\n|\r/).length, message: mistake.message } };
}

/** For code that is of no use unless all of it parses. */
export function checkPython(source: string): readonly PythonStatement[] {
  const { body, error } = parsePython(source);
  if (error) throw unreadable(error);
  return body;
}

/** The expression may span lines and have space around it, as it could within brackets. */
export function parsePythonExpression(source: string): PythonExpression {
  try {
    return new StatementParser(source, tokenize(source, { isOneLine: true })).loneExpression();
  } catch (error) {
    throw error instanceof Mistake ? unreadable(error) : error;
  }
}

function unreadable({ message }: { message: string }): UnreadableSource {
  return new UnreadableSource(`syntax error (${message})`);
}
