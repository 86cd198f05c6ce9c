// Python's names, while a file is being read.
import { assign, type Expression, either, type Name, type Place } from '../expression.js';
import { VariableScope } from '../scope.js';

export interface PythonContext {
  names: PythonScope;
  /** Within a comprehension: the code around it, to which `:=` gives its name. */
  around?: PythonContext;
  at(node: { start: number }): Place;
}

/** The context of a function, a class or a comprehension. */
export function innerContext({ names, at }: PythonContext): PythonContext {
  return { names: new PythonScope(names), at };
}

/**
 * Python programs reuse a name for unrelated things, so each assignment makes a new variable for the code after it.
 * Inner functions and other files see the plain name, which holds all of them.
 */
export class PythonScope {
  readonly scope: VariableScope;
  /** Names declared `global` or `nonlocal`. */
  readonly borrowed = new Set<string>();
  readonly #latest = new Map<string, Name>();
  /** The names that the current block assigns, each with what it stood for before. */
  #replaced = new Map<string, Name | undefined>();

  constructor(outer?: PythonScope) {
    this.scope = new VariableScope(outer?.scope);
  }

  names(): string[] {
    return [...this.#latest.keys()];
  }

  read(name: string, at?: Place): Name {
    return this.scope.use(name, at, this.#latest.get(name)?.variable);
  }

  write(name: string, value: Expression): Expression {
    if (this.borrowed.has(name)) {
      const shared = assign(this.read(name), value);
      return assign(this.scope.use(sharedName(name)), shared);
    }
    const version = this.scope.temporary();
    if (!this.#replaced.has(name)) this.#replaced.set(name, this.#latest.get(name));
    this.#latest.set(name, version);
    const fromInnerFunctions = this.scope.declare(sharedName(name));
    return assign(this.scope.declare(name), assign(version, either(value, fromInnerFunctions)));
  }

  /** Reads code that may be skipped. After it, a name also holds what it had before. */
  branch(readBody: () => Expression[]): Expression[] {
    return this.#block(readBody, false);
  }

  /** The same for code that may be repeated, so that its start also sees what its end assigned. */
  loop(readBody: () => Expression[]): Expression[] {
    return this.#block(readBody, true);
  }

  #block(readBody: () => Expression[], repeats: boolean): Expression[] {
    const outer = this.#replaced;
    this.#replaced = new Map();
    const body = readBody();
    for (const [name, earlier] of this.#replaced) {
      if (!outer.has(name)) outer.set(name, earlier);
      const inside = this.#latest.get(name);
      if (!earlier || !inside) continue;
      if (repeats) body.push(assign(earlier, inside));
      const merged = this.scope.temporary();
      this.#latest.set(name, merged);
      body.push(assign(merged, either(earlier, inside)));
    }
    this.#replaced = outer;
    return body;
  }
}

/** The variable that collects what inner functions assign to a name through `global` or `nonlocal`. */
function sharedName(name: string): string {
  return `#shared ${name}`;
}
