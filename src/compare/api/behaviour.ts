// The rules for what changes in an SDK's code while its signatures stay still.
import { isOnlyFromEnvironment, NO_DEFAULT } from '../../report/defaults.js';
import type { Side } from '../../report/severity.js';
import { type Behaviour, type Declaration, SIDES } from '../../sdk/model.js';
import { hasSameBehaviour } from '../../sdk/shortcuts/unchanged.js';
import type { Change } from './change.js';
import { diffReplacements } from './replacements.js';
import { tokenPattern } from './tokens.js';

export function diffBehaviour(oldDeclaration: Declaration, declaration: Declaration): Change[] {
  if (hasSameBehaviour(oldDeclaration, declaration)) return [];
  const [before, after] = [oldDeclaration.behaviour(), declaration.behaviour()];
  if (!before || !after) return [];
  const { lines } = after;
  const changes: Change[] = [];

  const report = (change: Omit<Change, 'declaration'>, line: number | undefined) => {
    changes.push({ ...change, declaration, place: lines && { file: lines.file, line: line ?? lines.fallback } });
  };

  const compare = (
    rule: Change['rule'],
    { side, property, line }: { side: Side; property: string; line: number | undefined },
    valueIn: (behaviour: Behaviour) => string,
  ) => {
    const member = declaration[side]?.get(property);
    // A property that comes or goes is a finding already, and brings its behaviour with it.
    if (valueIn(before) === valueIn(after) || !member || !oldDeclaration[side]?.has(property)) return;
    report({ rule, before: valueIn(before), after: valueIn(after), side, property, offset: member.offset }, line);
  };

  // The token is part of a resource's identity in the stack, and only an alias carries the old one over.
  if (before.token && after.token && before.token !== after.token && !after.aliases.includes(before.token)) {
    const pattern = tokenPattern(before.token, after.token);
    report({ rule: 'token-changed', before: before.token, after: after.token, pattern }, lines?.token);
  }
  for (const property of new Set([...before.defaults.keys(), ...after.defaults.keys()])) {
    const defaultIn = ({ defaults }: Behaviour) => defaults.get(property) ?? NO_DEFAULT;
    compare('default-changed', { side: 'input', property, line: lines?.inputs.get(property) }, defaultIn);
  }
  for (const [property, value] of after.defaults) {
    const member = declaration.input?.get(property);
    const isNew = member && oldDeclaration.input?.has(property) === false;
    if (!isNew || isOnlyFromEnvironment(value) || !isKeptInState(declaration)) continue;
    const site = { side: 'input', property, offset: member.offset } as const;
    report({ rule: 'default-changed', before: NO_DEFAULT, after: value, ...site }, lines?.inputs.get(property));
  }
  for (const side of SIDES) {
    for (const property of new Set([...before.secrets[side], ...after.secrets[side]])) {
      const secrecyIn = ({ secrets }: Behaviour) => (secrets[side].has(property) ? 'secret' : 'plain');
      const line = side === 'input' ? lines?.inputs.get(property) : lines?.secretOutputs;
      compare('secret-changed', { side, property, line }, secrecyIn);
    }
  }
  for (const { property, ...change } of diffReplacements(before.replaceOnChanges, after.replaceOnChanges)) {
    const side = declaration.input?.has(property) ? 'input' : 'output';
    const member = declaration[side]?.get(property);
    if (!member || !oldDeclaration[side]?.has(property)) continue;
    const site = { side, property, offset: member.offset } as const;
    report({ rule: 'replace-on-changes-changed', ...change, ...site }, lines?.replaceOnChanges);
  }
  return changes;
}

/** Whether Pulumi compares the inputs with those of the last update, so that one which appears is a diff. */
function isKeptInState({ kind, inheritance }: Declaration): boolean {
  return kind === 'type' || (kind === 'resource' && !inheritance?.base.includes('ComponentResource'));
}
