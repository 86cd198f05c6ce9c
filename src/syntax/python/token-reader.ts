import type { Token } from './tokens.js';
import type { NodeFields, SourceRange } from './tree.js';

/** A syntax error. */
export class Mistake extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** A position in a file's tokens, and the steps that every rule of the grammar is made of. */
export class TokenReader {
  protected index = 0;

  constructor(
    protected readonly source: string,
    protected readonly tokens: readonly Token[],
  ) {}

  protected peek(ahead = 0): Token {
    const token = this.tokens[this.index + ahead];
    if (!token) throw new Mistake('the file ends too soon', this.source.trimEnd().length);
    return token;
  }

  protected at(kind: string): boolean {
    return this.peek().kind === kind;
  }

  /** Takes the next token, which must be of this kind. */
  protected take(kind = this.peek().kind): Token {
    if (!this.at(kind)) throw this.unexpected();
    this.index++;
    return this.peek(-1);
  }

  /** Takes the next token if it is of this kind. */
  protected accept(kind: string): boolean {
    if (!this.at(kind)) return false;
    this.index++;
    return true;
  }

  protected unexpected(): Mistake {
    const { kind, text, start, end } = this.peek();
    if (kind === 'Invalid') return new Mistake(text, start);
    if (kind === 'Line') return new Mistake('the line ends too soon', this.peek(-1).end);
    return new Mistake(`unexpected "${this.source.slice(start, Math.min(end, start + 30))}"`, start);
  }

  /** A node that reaches from `first` to the last token taken. */
  protected node<const Fields extends NodeFields>(first: SourceRange, fields: Fields): Fields & SourceRange {
    return Object.assign(fields, { start: first.start, end: this.peek(-1).end });
  }

  /** One item or more, with `separator` between them. */
  protected separated<Item>(separator: string, read: () => Item): Item[] {
    const items = [read()];
    while (this.accept(separator)) items.push(read());
    return items;
  }

  /** Any number of items up to and including `closer`, with commas between them and perhaps one after. */
  protected listUntil<Item>(closer: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.accept(closer)) {
      items.push(read());
      if (!this.at(closer)) this.take(',');
    }
    return items;
  }
}
