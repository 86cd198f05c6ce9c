// The imports that a module spells out, found without following any value.
import type { Expression, Module } from './expression.js';

export interface StaticImport {
  specifier: string;
  /** `b` in `from a import b`, which may be a file of the package `a`. */
  member?: string;
}

/** Functions that import what their first argument names. */
const LOADERS = /^(?:require|import_module|__import__)$/;

export function staticImportsOf({ body }: Module): StaticImport[] {
  const imports: StaticImport[] = [];
  // A list of work and no recursion, since a tree may be deeper than the stack.
  const pending = [...body];
  for (let expression = pending.pop(); expression; expression = pending.pop()) {
    const specifier = specifierOf(expression.kind === 'member' ? expression.object : expression);
    const member = expression.kind === 'member' ? (expression.key ?? undefined) : undefined;
    if (specifier !== undefined) imports.push({ specifier, member });
    for (const part of partsOf(expression)) pending.push(part);
  }
  return imports;
}

function specifierOf(expression: Expression): string | undefined {
  if (expression.kind === 'import') return writtenText(expression.specifier);
  if (expression.kind !== 'call') return undefined;
  const { callee, args } = expression;
  const name = callee.kind === 'member' ? callee.key : callee.kind === 'name' ? callee.name : null;
  return name && LOADERS.test(name) ? writtenText(args.entries[0]?.value) : undefined;
}

function writtenText(expression: Expression | undefined): string | undefined {
  if (expression?.kind === 'sequence') return writtenText(expression.value);
  return expression?.kind === 'constant' ? String(expression.value) : undefined;
}

function partsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'constant':
    case 'token':
    case 'name':
      return [];
    case 'unknown':
    case 'scalar':
      return expression.parts;
    case 'either':
      return expression.options;
    case 'sequence':
      return [expression.first, expression.value];
    case 'import':
      return [expression.specifier];
    case 'member':
      return expression.index ? [expression.object, expression.index] : [expression.object];
    case 'literal':
      return expression.entries.map(({ value }) => value);
    case 'lambda':
      return expression.body;
    case 'call':
      return [expression.callee, expression.args];
    case 'assign':
      return [expression.target, expression.value];
    case 'assured':
      return [expression.value];
    case 'instance':
      return [expression.type];
    case 'returned':
      return [expression.callee];
    case 'annotated':
      return [expression.value, expression.declared];
  }
}
