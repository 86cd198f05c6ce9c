// The grammar of Python's expressions. Lists of things stay flat: `a, *b` is four siblings.
import type { SyntaxNode } from './python-tokens.js';

export class Unexpected extends Error {}

/** Loosest first. `not` stands for `not in`. */
const LEVELS = ['or', 'and', '< > == >= <= != in is not', '|', '^', '&', '<< >>', '+ -', '* / // % @', '**'];
const PRECEDENCE = new Map(LEVELS.flatMap((signs, level) => signs.split(' ').map((sign) => [sign, level] as const)));
const COMPARISON = 2;
const POWER = LEVELS.length - 1;

const ATOMS = new Set(['Name', 'Number', 'Boolean', 'None', '...']);
const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);
const AFTER_SERIES = new Set(['Line', ';', '=', 'Update', ':', ')', '}', 'in']);

export class ExpressionParser {
  protected index = 0;

  constructor(protected readonly tokens: SyntaxNode[]) {}

  protected peek(ahead = 0): SyntaxNode {
    const token = this.tokens[this.index + ahead];
    if (!token) throw new Unexpected();
    return token;
  }

  protected at(name: string): boolean {
    return this.peek().name === name;
  }

  protected take(expected?: string): SyntaxNode {
    const token = this.peek();
    if (expected && token.name !== expected) throw new Unexpected();
    this.index++;
    return token;
  }

  protected accept(name: string): boolean {
    if (!this.at(name)) return false;
    this.index++;
    return true;
  }

  /** A node that ends with the last token taken. */
  protected node(name: string, { from }: SyntaxNode, children: SyntaxNode[]): SyntaxNode {
    return { name, from, to: this.peek(-1).to, children };
  }

  /** Expressions with commas between them and no brackets around. Targets end before `in`. */
  protected series(nodes: SyntaxNode[] = [], areTargets = false): SyntaxNode[] {
    for (;;) {
      if (this.at('*')) nodes.push(this.take());
      nodes.push(areTargets ? this.#operation(COMPARISON + 1) : this.expression());
      if (!this.at(',')) return nodes;
      nodes.push(this.take());
      if (!this.hasSeries()) return nodes;
    }
  }

  protected hasSeries(): boolean {
    return !AFTER_SERIES.has(this.peek().name);
  }

  protected expression(): SyntaxNode {
    const start = this.peek();
    if (this.accept('lambda')) return this.node('Lambda', start, [this.parameters(':'), this.expression()]);
    if (this.accept('yield')) {
      if (this.accept('from')) return this.node('YieldFrom', start, [this.expression()]);
      return this.node('Yield', start, this.hasSeries() ? this.series() : []);
    }
    const value = this.#operation(0);
    if (this.accept(':=')) return this.node('NamedExpression', start, [value, this.expression()]);
    if (!this.accept('if')) return value;
    const test = this.#operation(0);
    this.take('else');
    return this.node('Conditional', start, [value, test, this.expression()]);
  }

  #operation(level: number): SyntaxNode {
    const start = this.peek();
    let left = this.#operand();
    for (;;) {
      const precedence = PRECEDENCE.get(this.peek().name);
      if (precedence === undefined || precedence < level) return left;
      const sign = this.take();
      if (sign.name === 'not') this.take('in');
      left = this.node('Operation', start, [left, sign, this.#operation(precedence + 1)]);
    }
  }

  #operand(): SyntaxNode {
    const start = this.peek();
    const { name } = start;
    if (name === 'not' || name === '-' || name === '+' || name === '~') {
      this.take();
      return this.node('Scalar', start, [this.#operation(name === 'not' ? COMPARISON : POWER)]);
    }
    this.accept('await');
    let value = this.#atom();
    for (;;) {
      if (this.accept('.')) value = this.node('Attribute', start, [value, this.take('Name')]);
      else if (this.accept('(')) value = this.node('Call', start, [value, ...this.items(')')]);
      else if (this.at('[')) value = this.node('Subscript', start, [value, this.#indices()]);
      else return value;
    }
  }

  #atom(): SyntaxNode {
    const start = this.peek();
    if (ATOMS.has(start.name)) return this.take();
    const closer = CLOSERS.get(start.name);
    if (!closer) return this.#strings();
    this.take();
    const items = this.items(closer);
    if (closer === ')' && items[0] && items.length === 1) return items[0];
    return this.node(items.some(({ name }) => name === 'for') ? 'Comprehension' : 'Collection', start, items);
  }

  #strings(): SyntaxNode {
    const start = this.peek();
    const fields: SyntaxNode[] = [];
    do {
      if (this.accept('String')) continue;
      this.take('FormatStart');
      while (this.accept('{')) {
        this.series(fields);
        this.accept('=');
        this.take('}');
      }
      this.take('FormatEnd');
    } while (this.at('String') || this.at('FormatStart'));
    return start === this.peek(-1) ? start : this.node('Scalar', start, fields);
  }

  /** What brackets or a statement's header hold, up to `closer`, which is taken too. */
  protected items(closer: string): SyntaxNode[] {
    const nodes: SyntaxNode[] = [];
    while (!this.accept(closer)) {
      if (this.at('*') || this.at('**')) nodes.push(this.take());
      nodes.push(this.expression());
      while (!this.at(closer) && (this.at('=') || this.at(':') || this.at('as'))) {
        nodes.push(this.take());
        this.accept('*');
        nodes.push(this.expression());
      }
      while (this.accept('async') || this.at('for')) {
        nodes.push(this.take('for'), ...this.series([], true), this.take('in'), this.#operation(0));
        while (this.accept('if')) nodes.push(this.#operation(0));
      }
      if (!this.at(closer)) nodes.push(this.take(','));
    }
    return nodes;
  }

  #indices(): SyntaxNode {
    const start = this.take('[');
    const nodes: SyntaxNode[] = [];
    let isSlice = false;
    while (!this.accept(']')) {
      if (this.accept(':')) isSlice = true;
      else if (this.at(',') || this.at('*')) nodes.push(this.take());
      else nodes.push(this.expression());
    }
    return this.node(isSlice ? 'Slice' : 'Indices', start, nodes);
  }

  protected parameters(closer: ')' | ':'): SyntaxNode {
    const start = this.peek();
    const nodes: SyntaxNode[] = [];
    while (!this.accept(closer)) {
      if (this.at('*') || this.at('**') || this.at('/')) nodes.push(this.take());
      if (this.at('Name')) nodes.push(this.take());
      if (closer === ')' && this.at(':')) nodes.push(this.annotation());
      if (this.at('=')) nodes.push(this.take(), this.expression());
      if (!this.at(closer)) nodes.push(this.take(','));
    }
    return this.node('Parameters', start, nodes);
  }

  protected annotation(): SyntaxNode {
    const start = this.take();
    this.accept('*');
    return this.node('Annotation', start, [this.expression()]);
  }
}
