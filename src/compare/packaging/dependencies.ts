import type { Finding } from '../../report/report.js';
import type { Stated } from '../manifests/manifest.js';
import type { Context } from './context.js';
import { excerpt, finding } from './finding.js';

/** The Pulumi SDK is a runtime too: its minimum decides whether a program can take the release. */
const CORE_SDK = { npm: '@pulumi/pulumi', pypi: 'pulumi' };
const LANGUAGE = { npm: 'Node', pypi: 'Python' };

export function* dependencyFindings({ from, to }: Context): Generator<Finding> {
  yield* raisedFloor(LANGUAGE[to.registry], from.manifest.runtime, to.manifest.runtime);

  const [before, after] = [from.manifest.dependencies, to.manifest.dependencies];
  for (const name of new Set([...after.keys(), ...before.keys()])) {
    const [old, now] = [before.get(name), after.get(name)];
    const place = now ?? old;
    if (!place || old?.value === now?.value) continue;
    const raised = old && name === CORE_SDK[to.registry] ? raisedFloor(name, old, now) : [];
    const change = { before: old?.value, after: now?.value };
    yield* raised.length > 0 ? raised : [finding('dependency-changed', describe(name, old, now), [place], change)];
  }
}

function describe(name: string, old: Stated | undefined, now: Stated | undefined): string {
  if (!now) return `No longer depends on ${excerpt(name)}`;
  if (!old) return `New dependency: ${excerpt(`${name} ${now.value}`)}`;
  return `Depends on ${excerpt(name)} ${excerpt(now.value || '*')}, was ${excerpt(old.value || '*')}`;
}

function raisedFloor(name: string, old: Stated | undefined, now: Stated | undefined): Finding[] {
  const [before, after] = [floorOf(old?.value ?? ''), floorOf(now?.value ?? '')];
  if (!now || compareNumbers(after, before) <= 0) return [];
  const summary = `Needs ${name} ${after.join('.')} or later${before.length > 0 ? `, up from ${before.join('.')}` : ''}`;
  return [finding('runtime-floor-raised', summary, [now], { before: old?.value, after: now.value })];
}

/** The lowest version that an npm range or a PEP 440 specifier accepts, as numbers; none if it has no lower bound. */
function floorOf(range: string): number[] {
  const floors = range.split(/\|+/).map((alternative) => {
    const bounds = [...alternative.replace(/;.*| - .*/, '').matchAll(/(?:([<!])=? ?v?)?(\d+(?:\.\d+)*)[\w.+-]*/g)];
    const lower = bounds
      .filter(([, excluding]) => !excluding)
      .map(([, , numbers = '']) => numbers.split('.').map(Number));
    return lower.sort(compareNumbers).at(-1) ?? [];
  });
  return floors.sort(compareNumbers)[0] ?? [];
}

function compareNumbers(a: number[], b: number[]): number {
  return [0, 1, 2].map((place) => (a[place] ?? 0) - (b[place] ?? 0)).find((difference) => difference !== 0) ?? 0;
}
