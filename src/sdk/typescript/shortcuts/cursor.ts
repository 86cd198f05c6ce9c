import { deprecationIn } from '../../../syntax/typescript/syntax.js';
import { decoded } from '../../../syntax/undecoded.js';

const [SPACE, NEWLINE, SLASH] = [0x20, 0x0a, 0x2f];
const SOURCE_MAP = /\/\/# sourceMappingURL=[\w.]+\n?$/y;

/** Moves through undecoded declarations. It stands at the start of one, past the comments that lead up to it. */
export class Cursor {
  offset = 0;
  #commentsStart = 0;
  /** Where the next `@deprecated` is, so that the text is searched only once. */
  #nextTag = -1;

  constructor(private readonly text: string) {
    this.#moveTo(0);
  }

  isAtEnd(): boolean {
    this.take(SOURCE_MAP);
    return this.offset === this.text.length;
  }

  /** Moves past what a sticky pattern matches here, if it does. */
  take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.offset;
    const match = pattern.exec(this.text);
    if (match) this.#moveTo(pattern.lastIndex);
    return match ?? undefined;
  }

  /** The advice of a `@deprecated` tag among the comments that were last passed. */
  deprecation(): string | null {
    const { text } = this;
    if (this.#nextTag < this.#commentsStart) {
      const found = text.indexOf('@deprecated', this.#commentsStart);
      this.#nextTag = found === -1 ? text.length : found;
    }
    return this.#nextTag < this.offset ? deprecationIn(decoded(text.slice(this.#commentsStart, this.offset))) : null;
  }

  #moveTo(start: number): void {
    const { text } = this;
    let at = start;
    for (; at < text.length; at++) {
      const character = text.charCodeAt(at);
      if (character === SPACE || character === NEWLINE) continue;
      const closer = character === SLASH && text.charAt(at + 1) === '*' ? text.indexOf('*/', at + 2) : -1;
      if (closer === -1) break;
      at = closer + 1;
    }
    this.#commentsStart = start;
    this.offset = at;
  }
}
