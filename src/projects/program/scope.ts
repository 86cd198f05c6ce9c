// Binds names to variables while a file is being read. A finished `Module` holds no scope.
import type { Name, Place, Variable } from './expression.js';

export class VariableScope {
  readonly #variables = new Map<string, Variable>();
  /** The uses that wait for `bindNames`. All scopes of a file share one list. */
  readonly #unbound: { use: { name: string; variable: Variable | undefined }; scope: VariableScope }[];

  constructor(readonly parent?: VariableScope) {
    this.#unbound = parent ? parent.#unbound : [];
  }

  use(name: string, at?: Place, variable?: Variable): Name {
    const use = { kind: 'name', at, name, variable } as const;
    if (!variable) this.#unbound.push({ use, scope: this });
    return use;
  }

  declare(name: string): Name {
    const variable = this.#variables.get(name) ?? { name };
    this.#variables.set(name, variable);
    return this.use(name, undefined, variable);
  }

  /** A variable that the program has no name for. */
  temporary(): Name {
    return this.use('', undefined, { name: '' });
  }

  lookUp(name: string): Variable | undefined {
    return this.#variables.get(name) ?? this.parent?.lookUp(name);
  }

  /** Call it once the whole file has been read, since a use may come before its declaration. */
  bindNames(): void {
    for (const { use, scope } of this.#unbound) use.variable = scope.lookUp(use.name);
  }
}
