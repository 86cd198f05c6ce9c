// The one way into oxc-parser, for JavaScript and TypeScript that strangers wrote.
import { type ParseResult, type ParserOptions, parseSync, rawTransferSupported } from 'oxc-parser';
import { isNestedTooDeeply } from './nesting.js';

// Twice as fast as passing the tree through JSON, but it reserves address space that a ulimit may deny.
let rawTransfer = rawTransferSupported();

/** Undefined where the text is nested too deeply. */
export function parseScript(filename: string, text: string, options: ParserOptions): ParseResult | undefined {
  if (isNestedTooDeeply(text)) return undefined;
  try {
    return parseSync(filename, text, { ...options, preserveParens: false, rawTransfer });
  } catch (error) {
    // A chain such as `a.b.b…` exhausts the stack here. On the way through JSON, it would end the process.
    if (error instanceof RangeError && error.message.includes('call stack')) return undefined;
    if (!rawTransfer) throw error;
    rawTransfer = false;
    return parseScript(filename, text, options);
  }
}
