// The grammar of Python's statements, by recursive descent. After a mistake it goes on with the next line.
import { assignable, ExpressionParser, isSingleTarget } from './expression-parser.js';
import { Mistake } from './token-reader.js';
import type { Token } from './tokens.js';
import type { PythonExpression, PythonNode, PythonStatement } from './tree.js';

const JUMPS = { pass: 'Pass', break: 'Break', continue: 'Continue' } as const;

type Pattern = { captures: PythonExpression[]; values: PythonExpression[] };

/** `indent` is always the indentation of the statement that is being read. */
export class StatementParser extends ExpressionParser {
  firstMistake: Mistake | undefined;

  module(): PythonStatement[] {
    return this.#lines(undefined, (indent) => this.#statements(indent));
  }

  loneExpression(): PythonExpression {
    this.take('Line');
    const expression = this.yieldOrTuple();
    if (!this.at('Line')) throw this.unexpected();
    return expression;
  }

  /** Reads each line that is indented more than `outer`. */
  #lines<Item>(outer: string | undefined, read: (indent: string) => Item[]): Item[] {
    const items: Item[] = [];
    const expected = outer === undefined ? '' : this.peek().text;
    while (this.#isDeeperThan(outer)) {
      const { text: indent, end } = this.take();
      const isAligned = isSameIndent(indent, expected) && (outer === undefined || columns(indent) > columns(outer));
      if (!isAligned) this.firstMistake ??= new Mistake('unexpected indentation', end);
      try {
        for (const item of read(indent)) items.push(item);
      } catch (error) {
        if (!(error instanceof Mistake)) throw error;
        this.firstMistake ??= error;
        this.index = Math.min(this.index, this.tokens.length - 1);
        while (!this.at('Line')) this.take();
      }
    }
    return items;
  }

  #atEndOfFile(): boolean {
    return this.index === this.tokens.length - 1;
  }

  #isDeeperThan(outer: string | undefined): boolean {
    return !this.#atEndOfFile() && this.peek().text.length > (outer?.length ?? -1);
  }

  #indented<Item>(indent: string, read: (indent: string) => Item[]): Item[] {
    if (!this.at('Line')) throw this.unexpected();
    if (this.#isDeeperThan(indent)) return this.#lines(indent, read);
    throw new Mistake('an indented block is missing', this.peek(this.#atEndOfFile() ? -1 : 0).end);
  }

  /** A colon and the statements under it, or after it on the same line. */
  #body(indent: string): PythonStatement[] {
    this.take(':');
    return this.at('Line') ? this.#indented(indent, (inner) => this.#statements(inner)) : this.#simpleStatements();
  }

  /** Takes the next line's first word if it is this one, and goes on with the statement at `indent`. */
  #acceptClause(keyword: string, indent: string): boolean {
    if (this.#atEndOfFile() || this.peek(1).kind !== keyword || !isSameIndent(this.peek().text, indent)) return false;
    this.index += 2;
    return true;
  }

  #optionalBody(keyword: string, indent: string): PythonStatement[] {
    return this.#acceptClause(keyword, indent) ? this.#body(indent) : [];
  }

  /** `match`, `case`, `type` and `lazy` are keywords only where they start their statements. */
  #atWord(word: string): boolean {
    return this.at('Name') && this.peek().text === word;
  }

  #statements(indent: string): PythonStatement[] {
    const start = this.peek();
    switch (this.at('async') ? `async ${this.peek(1).kind}` : start.kind) {
      case '@':
      case 'class':
      case 'def':
      case 'async def':
        return [this.#definition(indent)];
      case 'if':
      case 'while':
        return [this.#conditional(this.take(), indent)];
      case 'for':
      case 'async for':
        return [this.#for(start, indent)];
      case 'with':
      case 'async with':
        return [this.#with(start, indent)];
      case 'try':
        return [this.#try(this.take(), indent)];
      default:
        return this.#atWord('match') && this.#endsInColon()
          ? [this.#match(this.take(), indent)]
          : this.#simpleStatements();
    }
  }

  #endsInColon(): boolean {
    let ahead = 1;
    while (this.peek(ahead).kind !== 'Line') ahead++;
    return this.peek(ahead - 1).kind === ':';
  }

  #definition(indent: string): PythonStatement {
    const decorators: PythonExpression[] = [];
    while (this.accept('@')) {
      decorators.push(this.namedExpression());
      if (!this.at('Line') || this.#atEndOfFile()) throw this.unexpected();
      if (!isSameIndent(this.peek().text, indent)) throw new Mistake('unexpected indentation', this.peek().end);
      this.take();
    }
    const start = this.peek();
    const isClass = this.accept('class');
    if (!isClass) {
      this.accept('async');
      this.take('def');
    }
    const head = { decorators, name: this.take('Name').text, typeParameters: this.#typeParameters() };
    if (isClass) {
      const { args: bases, keywords } = this.at('(') ? this.callArguments() : { args: [], keywords: [] };
      return this.node(start, { type: 'ClassDef', ...head, bases, keywords, body: this.#body(indent) });
    }
    this.take('(');
    const parameters = this.parameters(')');
    const returns = this.accept('->') ? this.expression() : undefined;
    return this.node(start, { type: 'FunctionDef', ...head, parameters, returns, body: this.#body(indent) });
  }

  #typeParameters(): PythonNode<'Parameter'>[] {
    if (!this.accept('[')) return [];
    if (this.at(']')) throw this.unexpected();
    return this.parameters(']');
  }

  /** What follows `if`, `elif` or `while`. */
  #conditional(keyword: Token, indent: string): PythonStatement {
    const type = keyword.kind === 'while' ? 'While' : 'If';
    const test = this.namedExpression();
    const body = this.#body(indent);
    const hasElif = type === 'If' && this.#acceptClause('elif', indent);
    const orelse = hasElif ? [this.#conditional(this.peek(-1), indent)] : this.#optionalBody('else', indent);
    return this.node(keyword, { type, test, body, orelse });
  }

  #for(start: Token, indent: string): PythonStatement {
    this.accept('async');
    const target = this.loopTarget();
    const iter = this.itemOrTuple();
    const body = this.#body(indent);
    return this.node(start, { type: 'For', target, iter, body, orelse: this.#optionalBody('else', indent) });
  }

  #with(start: Token, indent: string): PythonStatement {
    this.accept('async');
    this.take('with');
    const items = this.#bracketedWithItems() ?? this.separated(',', () => this.#withItem());
    return this.node(start, { type: 'With', items, body: this.#body(indent) });
  }

  /** A bracket after `with` may enclose the items, or only open the first: `with (a / b).open():`. Only trying tells. */
  #bracketedWithItems(): PythonNode<'WithItem'>[] | undefined {
    const before = this.index;
    try {
      const items = this.accept('(') ? this.listUntil(')', () => this.#withItem()) : [];
      if (items.length > 0 && this.at(':')) return items;
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
    }
    this.index = before;
    return undefined;
  }

  #withItem(): PythonNode<'WithItem'> {
    const start = this.peek();
    const value = this.expression();
    return this.node(start, { type: 'WithItem', value, target: this.accept('as') ? this.target() : undefined });
  }

  #try(start: Token, indent: string): PythonStatement {
    const body = this.#body(indent);
    const handlers: PythonNode<'ExceptHandler'>[] = [];
    while (this.#acceptClause('except', indent)) {
      const keyword = this.peek(-1);
      const exception = this.accept('*') || !this.at(':') ? this.itemOrTuple(() => this.expression()) : undefined;
      const target = this.accept('as') ? this.name() : undefined;
      handlers.push(this.node(keyword, { type: 'ExceptHandler', exception, target, body: this.#body(indent) }));
    }
    const orelse = handlers.length > 0 ? this.#optionalBody('else', indent) : [];
    const finalbody = this.#optionalBody('finally', indent);
    if (handlers.length + finalbody.length === 0) {
      this.firstMistake ??= new Mistake(
        '"except" or "finally" is missing',
        this.peek(this.#atEndOfFile() ? -1 : 0).end,
      );
    }
    return this.node(start, { type: 'Try', body, handlers, orelse, finalbody });
  }

  #match(start: Token, indent: string): PythonStatement {
    const subject = this.itemOrTuple(() => this.element());
    this.take(':');
    return this.node(start, { type: 'Match', subject, cases: this.#indented(indent, (inner) => [this.#case(inner)]) });
  }

  #case(indent: string): PythonNode<'MatchCase'> {
    if (!this.#atWord('case')) throw this.unexpected();
    const start = this.take();
    const pattern: Pattern = { captures: [], values: [] };
    do this.#pattern(pattern);
    while (this.accept(',') && !this.at(':') && !this.at('if'));
    const guard = this.accept('if') ? this.namedExpression() : undefined;
    return this.node(start, { type: 'MatchCase', ...pattern, guard, body: this.#body(indent) });
  }

  /** Adds what a pattern such as `[1 | 2 as a, *rest]` binds and reads to `found`. */
  #pattern(found: Pattern): void {
    if (this.accept('*')) {
      this.#capture(found);
      return;
    }
    this.separated('|', () => this.#closedPattern(found));
    if (this.accept('as')) this.#capture(found);
  }

  #capture({ captures }: Pattern): void {
    const name = this.name();
    if (name.id !== '_') captures.push(name);
  }

  #closedPattern(found: Pattern): void {
    if (this.accept('(') || this.accept('[')) {
      this.listUntil(this.peek(-1).kind === '(' ? ')' : ']', () => this.#pattern(found));
    } else if (this.accept('{')) {
      this.listUntil('}', () => {
        if (this.accept('**')) return this.#capture(found);
        found.values.push(this.#patternValue());
        this.take(':');
        this.#pattern(found);
      });
    } else if (this.at('Name') && !['.', '('].includes(this.peek(1).kind)) {
      this.#capture(found);
    } else {
      const mayBeClass = this.at('Name');
      found.values.push(this.#patternValue());
      if (!mayBeClass || !this.accept('(')) return;
      this.listUntil(')', () => {
        if (this.at('Name') && this.peek(1).kind === '=') this.index += 2;
        this.#pattern(found);
      });
    }
  }

  /** `Color.RED`, `"text"`, `None`, `-1 + 2j`. */
  #patternValue(): PythonExpression {
    const start = this.peek();
    if (this.accept('-') || this.at('Number')) {
      this.take('Number');
      if (this.accept('+') || this.accept('-')) this.take('Number');
      return this.node(start, { type: 'Constant', value: undefined });
    }
    let value = this.atom();
    while (this.accept('.')) value = this.node(start, { type: 'Attribute', value, attr: this.take('Name').text });
    return value;
  }

  /** `a = 1; b()`, to the end of the line. */
  #simpleStatements(): PythonStatement[] {
    const statements = [this.#simpleStatement()];
    while (this.accept(';') && !this.at('Line')) statements.push(this.#simpleStatement());
    if (!this.at('Line')) throw this.unexpected();
    return statements;
  }

  #simpleStatement(): PythonStatement {
    const start = this.peek();
    if (this.#atWord('lazy') && ['import', 'from'].includes(this.peek(1).kind)) this.take();
    if (this.#atWord('type') && this.peek(1).kind === 'Name') return this.#typeAlias(this.take());
    const keyword = this.take().kind;
    switch (keyword) {
      case 'import':
        return this.node(start, { type: 'Import', names: this.separated(',', () => this.#alias(true)) });
      case 'from':
        return this.#importFrom(start);
      case 'pass':
      case 'break':
      case 'continue':
        return this.node(start, { type: JUMPS[keyword], values: [] });
      case 'global':
      case 'nonlocal': {
        const names = this.separated(',', () => this.take('Name').text);
        return this.node(start, { type: keyword === 'global' ? 'Global' : 'Nonlocal', names });
      }
      case 'return':
        return this.node(start, { type: 'Return', value: this.hasExpression() ? this.itemOrTuple() : undefined });
      case 'raise':
        return this.node(start, { type: 'Raise', values: this.hasExpression() ? this.#oneOrTwo('from') : [] });
      case 'assert':
        return this.node(start, { type: 'Assert', values: this.#oneOrTwo(',') });
      case 'del': {
        const values: PythonExpression[] = [];
        do values.push(assignable(this.expression()));
        while (this.accept(',') && this.hasExpression());
        return this.node(start, { type: 'Delete', values });
      }
      default:
        this.index--;
        return this.#assignmentOrExpression(start);
    }
  }

  #oneOrTwo(separator: string): PythonExpression[] {
    const first = this.expression();
    return this.accept(separator) ? [first, this.expression()] : [first];
  }

  #typeAlias(start: Token): PythonStatement {
    const target = this.name();
    const typeParameters = this.#typeParameters();
    this.take('=');
    return this.node(start, { type: 'TypeAlias', target, typeParameters, value: this.expression() });
  }

  #assignmentOrExpression(start: Token): PythonStatement {
    const target = this.yieldOrTuple();
    if (isSingleTarget(target) && this.accept('Update')) {
      return this.node(start, { type: 'AugAssign', target, value: this.yieldOrTuple() });
    }
    if (isSingleTarget(target) && this.accept(':')) {
      const annotation = this.expression();
      const value = this.accept('=') ? this.yieldOrTuple() : undefined;
      return this.node(start, { type: 'AnnAssign', target, annotation, value });
    }
    const targets: PythonExpression[] = [];
    let value = target;
    for (; this.accept('='); value = this.yieldOrTuple()) targets.push(assignable(value));
    return this.node(start, targets.length > 0 ? { type: 'Assign', targets, value } : { type: 'Expr', value });
  }

  #importFrom(start: Token): PythonStatement {
    let module = '';
    while (this.at('.') || this.at('...')) module += this.take().text;
    if (!module || !this.at('import')) module += this.#dottedName();
    this.take('import');
    let names: PythonNode<'Alias'>[];
    if (this.at('*')) names = [this.node(this.take(), { type: 'Alias', name: '*' })];
    else if (!this.accept('(')) names = this.separated(',', () => this.#alias(false));
    else if (!this.at(')')) names = this.listUntil(')', () => this.#alias(false));
    else throw this.unexpected();
    return this.node(start, { type: 'ImportFrom', module, names });
  }

  #alias(mayHaveDots: boolean): PythonNode<'Alias'> {
    const start = this.peek();
    const name = mayHaveDots ? this.#dottedName() : this.take('Name').text;
    return this.node(start, { type: 'Alias', name, asname: this.accept('as') ? this.take('Name').text : undefined });
  }

  #dottedName(): string {
    return this.separated('.', () => this.take('Name').text).join('.');
  }
}

/** Python wants indentation to mean the same whether a tab is one column or eight. */
function isSameIndent(one: string, other: string): boolean {
  return one === other || (one.length === other.length && columns(one) === columns(other));
}

function columns(indent: string): number {
  let column = 0;
  for (const character of indent) column += character === '\t' ? 8 - (column % 8) : 1;
  return column;
}
