import type { RegistryName } from '../../ecosystems/ecosystems.js';
import type { Finding } from '../../report/report.js';
import type { Located } from '../manifests/manifest.js';
import type { Context } from './context.js';
import { excerpt, finding } from './finding.js';

/** What a program must have to take a release: the language's runtime, and Pulumi's own SDK. */
const RUNTIMES: Record<RegistryName, { runtime: string; coreSdk: string }> = {
  npm: { runtime: 'Node', coreSdk: '@pulumi/pulumi' },
  pypi: { runtime: 'Python', coreSdk: 'pulumi' },
};

export function* dependencyFindings({ from, to }: Context): Generator<Finding> {
  const { runtime, coreSdk } = RUNTIMES[to.registry];
  yield* raisedFloor(runtime, from.manifest.runtime, to.manifest.runtime);

  const [before, after] = [from.manifest.dependencies, to.manifest.dependencies];
  for (const name of new Set([...after.keys(), ...before.keys()])) {
    const [old, now] = [before.get(name), after.get(name)];
    const place = now ?? old;
    if (!place || old?.value === now?.value) continue;
    const raised = old && name === coreSdk ? raisedFloor(name, old, now) : [];
    const change = { before: old?.value, after: now?.value };
    yield* raised.length > 0 ? raised : [finding('dependency-changed', describe(name, old, now), [place], change)];
  }
}

function describe(name: string, old: Located | undefined, now: Located | undefined): string {
  if (!now) return `No longer depends on ${excerpt(name)}`;
  if (!old) return `New dependency: ${excerpt(`${name} ${now.value}`)}`;
  return `Depends on ${excerpt(name)} ${excerpt(now.value || '*')}, was ${excerpt(old.value || '*')}`;
}

function raisedFloor(name: string, old: Located | undefined, now: Located | undefined): Finding[] {
  const [before, after] = [floorOf(old?.value ?? ''), floorOf(now?.value ?? '')];
  if (!now || compareNumbers(after, before) <= 0) return [];
  const summary = `Needs ${name} ${after.join('.')} or later${before.length > 0 ? `, up from ${before.join('.')}` : ''}`;
  return [finding('runtime-floor-raised', summary, [now], { before: old?.value, after: now.value })];
}

/** The lowest version that an npm range or a PEP 440 specifier accepts, as numbers; none if it has no lower bound. */
function floorOf(range: string): number[] {
  const floors = range.split(/\|+/).map((alternative) => {
    // Each version with the sign that excludes it, if any: `>=3.9`, `<4`, `!=3.12.1`. A marker or a range's end is cut off.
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
