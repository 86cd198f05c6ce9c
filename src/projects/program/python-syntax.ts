// Python's text as a tree. Lezer, which reads the SDKs, nearly doubles the time that a large project takes, and rejects
// some valid code. This parser is meant to accept all that is valid, and does not mind every mistake.
import { ExpressionParser, Unexpected } from './python-grammar.js';
import { type SyntaxNode, tokensOf } from './python-tokens.js';

const IN_IMPORTS = new Set(['from', 'import', 'as', 'Name', '.', '...', ',', '*']);
const LATER_CLAUSES = new Set(['elif', 'else', 'except', 'finally']);

/** `error` is the offset of the first syntax error. The lines after one are still read. */
export function parsePython(text: string): { statements: SyntaxNode[]; error: number | undefined } {
  const parser = new StatementParser(text);
  return { statements: parser.block(-1), error: parser.error };
}

class StatementParser extends ExpressionParser {
  error: number | undefined;

  constructor(private readonly text: string) {
    super(tokensOf(text));
  }

  /** The lines that are indented more than `outer`. */
  block(outer: number, areCases = false): SyntaxNode[] {
    const statements: SyntaxNode[] = [];
    const expected = outer < 0 ? 0 : this.#indent();
    for (let indent = this.#indent(); indent > outer; indent = this.#indent()) {
      const line = this.take();
      if (indent !== expected) this.error ??= line.from;
      try {
        statements.push(...(areCases ? [this.#case(indent)] : this.#statements(indent)));
      } catch (error) {
        if (!(error instanceof Unexpected)) throw error;
        this.index = Math.min(this.index, this.tokens.length - 1);
        this.error ??= this.peek(this.at('Line') ? -1 : 0).from;
        while (!this.at('Line')) this.take();
      }
    }
    return statements;
  }

  /** Of the line that starts here; -1 at the end of the file. */
  #indent(): number {
    const { from, to } = this.peek();
    return this.index === this.tokens.length - 1 ? -1 : to - from;
  }

  #statements(indent: number): SyntaxNode[] {
    this.accept('async');
    const start = this.peek();
    switch (start.name) {
      case '@':
      case 'def':
      case 'class':
        return [this.#definition(indent)];
      case 'if':
      case 'while':
      case 'for':
      case 'try':
      case 'with':
        return [this.#clauses(indent)];
    }
    if (!this.#atWord('match') || !this.#endsInColon()) return this.#simpleStatements();
    this.take();
    const subject = this.node('Collection', start, this.items(':'));
    return [this.node('Match', start, [subject, this.#body(indent, true)])];
  }

  /** `lazy`, `match` and `type` are keywords only where they start their statements. */
  #atWord(word: string): boolean {
    const { from, to } = this.peek();
    return to - from === word.length && this.text.startsWith(word, from);
  }

  #endsInColon(): boolean {
    let ahead = 1;
    while (this.peek(ahead).name !== 'Line') ahead++;
    return this.peek(ahead - 1).name === ':';
  }

  /** What follows a colon. */
  #body(indent: number, areCases = false): SyntaxNode {
    const start = this.peek();
    const statements = this.at('Line') ? this.block(indent, areCases) : this.#simpleStatements();
    if (statements.length === 0) throw new Unexpected();
    return this.node('Body', start, statements);
  }

  #definition(indent: number): SyntaxNode {
    const start = this.peek();
    const parts: SyntaxNode[] = [];
    while (this.at('@')) {
      parts.push(this.node('Decorator', this.take(), [this.expression()]));
      this.take('Line');
    }
    this.accept('async');
    const isClass = this.accept('class');
    if (!isClass) this.take('def');
    parts.push(this.take('Name'), this.#typeParameters());
    if (this.accept('(')) parts.push(isClass ? this.node('Bases', start, this.items(')')) : this.parameters(')'));
    else if (!isClass) throw new Unexpected();
    if (this.at('->')) parts.push(this.annotation());
    this.take(':');
    return this.node(isClass ? 'Class' : 'Function', start, [...parts, this.#body(indent)]);
  }

  #typeParameters(): SyntaxNode {
    return this.node('TypeParameters', this.peek(), this.accept('[') ? this.items(']') : []);
  }

  /** The headers and bodies of a statement such as `if … elif … else`. */
  #clauses(indent: number): SyntaxNode {
    const start = this.take();
    const parts = start.name === 'for' ? [...this.series([], true), this.take('in')] : [];
    for (;;) {
      const header = this.items(':');
      // `with (a as b, c as d):`
      parts.push(...header.flatMap((item) => (childNamed(item, 'as') ? item.children : item)), this.#body(indent));
      if (this.#indent() !== indent || !LATER_CLAUSES.has(this.peek(1).name))
        return this.node(start.name, start, parts);
      this.index += 2;
    }
  }

  /** Of a pattern, only the names are kept: those that it refers to, and those that it captures. */
  #case(indent: number): SyntaxNode {
    const start = this.take('Name');
    const parts: SyntaxNode[] = [];
    for (let depth = 0; depth > 0 || !(this.at('if') || this.at(':')); ) {
      if (this.at('Line')) throw new Unexpected();
      let part = this.take();
      if ('([{'.includes(part.name)) depth++;
      else if (')]}'.includes(part.name)) depth--;
      if (part.name !== 'Name' || this.at('=')) continue;
      while (this.accept('.')) part = this.node('Attribute', part, [part, this.take('Name')]);
      parts.push(part.name === 'Name' && !this.at('(') ? this.node('Capture', part, [part]) : part);
    }
    this.accept('if');
    return this.node('Statement', start, [...parts, ...this.items(':'), this.#body(indent)]);
  }

  #simpleStatements(): SyntaxNode[] {
    const statements = [this.#simpleStatement()];
    while (this.accept(';') && !this.at('Line')) statements.push(this.#simpleStatement());
    if (!this.at('Line')) throw new Unexpected();
    return statements;
  }

  #simpleStatement(): SyntaxNode {
    if (this.#atWord('lazy') && ['import', 'from'].includes(this.peek(1).name)) this.take();
    const start = this.peek();
    const parts: SyntaxNode[] = [];
    switch (start.name) {
      case 'import':
      case 'from':
        while (IN_IMPORTS.has(this.peek().name)) parts.push(this.take());
        if (this.accept('(')) parts.push(...this.items(')'));
        if (parts.length < 2 || !parts.some(({ name }) => name === 'import')) throw new Unexpected();
        return this.node('Import', start, parts);
      case 'return':
      case 'global':
      case 'nonlocal':
      case 'assert':
      case 'raise':
      case 'del':
      case 'pass':
      case 'break':
      case 'continue':
        this.take();
        if (this.hasSeries()) this.series(parts);
        if (this.accept('from')) this.series(parts);
        return this.node(start.name, start, parts);
    }
    if (this.#atWord('type') && this.peek(1).name === 'Name') {
      this.take();
      parts.push(this.take());
      this.#typeParameters();
    } else {
      this.series(parts);
    }
    if (this.at('Update')) return this.node('Augmented', start, [...parts, this.take(), ...this.series()]);
    const isAssignment = this.at(':') || this.at('=');
    if (this.at(':')) parts.push(this.annotation());
    while (this.at('=')) parts.push(this.take(), ...this.series());
    return this.node(isAssignment ? 'Assignment' : 'Statement', start, parts);
  }
}

export function childNamed(node: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.name === name);
}

export function childrenNamed(node: SyntaxNode | undefined, name: string): SyntaxNode[] {
  return node?.children.filter((child) => child.name === name) ?? [];
}
