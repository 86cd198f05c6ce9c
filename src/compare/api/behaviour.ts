// The rules for what changes in an SDK's code while its signatures stay still.
import type { Side } from '../../report/report.js';
import { type Behaviour, type Declaration, SIDES } from '../../sdk/model.js';
import type { Change } from './change.js';

export function diffBehaviour(oldOwner: Declaration, owner: Declaration): Change[] {
  const code = oldOwner.code();
  if (code !== null && code === owner.code()) return [];
  const [before, after] = [oldOwner.behaviour(), owner.behaviour()];
  if (!before || !after) return [];
  const changes = tokenChange(before, after, owner);

  // A property that comes or goes is a finding already, and brings its behaviour with it.
  const report = (rule: Change['rule'], side: Side, property: string, from: string, to: string) => {
    const member = owner[side]?.get(property);
    if (from === to || !member || !oldOwner[side]?.has(property)) return;
    changes.push({ rule, before: from, after: to, owner, side, property, offset: member.offset });
  };

  for (const property of new Set([...before.defaults.keys(), ...after.defaults.keys()])) {
    const defaultIn = ({ defaults }: Behaviour) => defaults.get(property) ?? 'none';
    report('default-changed', 'input', property, defaultIn(before), defaultIn(after));
  }
  for (const side of SIDES) {
    for (const property of new Set([...before.secrets[side], ...after.secrets[side]])) {
      const secrecyIn = ({ secrets }: Behaviour) => (secrets[side].has(property) ? 'secret' : 'plain');
      report('secret-changed', side, property, secrecyIn(before), secrecyIn(after));
    }
  }
  for (const path of new Set([...before.replaceOnChanges, ...after.replaceOnChanges])) {
    const effectIn = ({ replaceOnChanges }: Behaviour) => (replaceOnChanges.includes(path) ? 'replace' : 'update');
    const property = path.replace(/[.[].*/, '');
    const side = owner.input?.has(property) ? 'input' : 'output';
    report('replace-on-changes-changed', side, property, effectIn(before), effectIn(after));
  }
  return changes.map((change) => ({ ...change, place: owner.placeOf(change) }));
}

/** The token is part of a resource's identity in the stack, and only an alias carries the old one over. */
function tokenChange({ token: before }: Behaviour, { token: after, aliases }: Behaviour, owner: Declaration): Change[] {
  if (before === null || after === null || before === after || aliases.includes(before)) return [];
  return [{ rule: 'token-changed', before, after, owner }];
}
