import { assign, type Expression, either, type Name, type Place, Scope } from './expression.js';

/**
 * Python programs reuse a name for unrelated things, so each assignment makes a new variable for the code after it.
 * Inner functions and other files see the plain name, which holds all of them.
 */
export class PythonScope {
  readonly scope: Scope;
  /** Names declared `global` or `nonlocal`. */
  readonly borrowed = new Set<string>();
  #latest = new Map<string, Name>();

  constructor(outer?: PythonScope) {
    this.scope = new Scope(outer?.scope);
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
    this.#latest.set(name, version);
    const fromInnerFunctions = this.scope.declare(sharedName(name));
    return assign(this.scope.declare(name), assign(version, either(value, fromInnerFunctions)));
  }

  /** Reads code that may be skipped or repeated. After it, a name holds what it had before, too. */
  block(readBody: () => Expression[], repeats: boolean): Expression[] {
    const before = new Map(this.#latest);
    const body = readBody();
    for (const [name, inside] of this.#latest) {
      const earlier = before.get(name);
      if (!earlier || earlier === inside) continue;
      if (repeats) body.push(assign(earlier, inside));
      const merged = this.scope.temporary();
      this.#latest.set(name, merged);
      body.push(assign(merged, either(earlier, inside)));
    }
    return body;
  }
}

function sharedName(name: string): string {
  return `#shared ${name}`;
}
