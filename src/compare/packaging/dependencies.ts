import type { RegistryName } from '../../ecosystems/ecosystems.js';
import type { Finding } from '../../report/report.js';
import type { Located } from '../manifests/manifest.js';
import type { Context } from './context.js';
import { excerpt, finding } from './finding.js';
import { compareNumbers, floorOf } from './floor.js';
import { understatedMinimum } from './minimum/findings.js';

/** What a program must have to take a release: the language's runtime, and Pulumi's own SDK. */
const RUNTIMES: Record<RegistryName, { runtime: string; coreSdk: string }> = {
  npm: { runtime: 'Node', coreSdk: '@pulumi/pulumi' },
  pypi: { runtime: 'Python', coreSdk: 'pulumi' },
};

/** When a Python requirement applies: `; python_version < "3.11"`. */
const MARKER = /;.*/;

export function* dependencyFindings(context: Context): Generator<Finding> {
  const { from, to } = context;
  const { runtime, coreSdk } = RUNTIMES[to.registry];
  yield* raisedFloor(runtime, from.manifest.runtime, to.manifest.runtime);
  const understated = understatedMinimum(context, coreSdk);
  if (understated) yield understated;

  const [before, after] = [from.manifest.dependencies, to.manifest.dependencies];
  for (const name of new Set([...after.keys(), ...before.keys()])) {
    const [old, now] = [before.get(name), after.get(name)];
    const place = now ?? old;
    if (!place || old?.value === now?.value) continue;
    const raised = old && name === coreSdk ? raisedFloor(name, old, now, understated ? 'Declares' : 'Needs') : [];
    const change = { before: old?.value, after: now?.value };
    yield* raised.length > 0 ? raised : [finding('dependency-changed', describe(name, old, now), [place], change)];
  }
}

function describe(name: string, old: Located | undefined, now: Located | undefined): string {
  if (!now) return `No longer depends on ${excerpt(name)}`;
  if (!old) return `New dependency: ${excerpt(`${name} ${now.value}`)}`;
  const hasSameMarker = MARKER.exec(old.value)?.[0] === MARKER.exec(now.value)?.[0];
  const range = ({ value }: Located) => excerpt((hasSameMarker ? value.replace(MARKER, '') : value) || '*');
  return `Depends on ${excerpt(name)} ${range(now)}, was ${range(old)}`;
}

function raisedFloor(name: string, old: Located | undefined, now: Located | undefined, verb = 'Needs'): Finding[] {
  const [before, after] = [floorOf(old?.value ?? ''), floorOf(now?.value ?? '')];
  if (!now || compareNumbers(after, before) <= 0) return [];
  const summary = `${verb} ${name} ${after.join('.')} or later${before.length > 0 ? `, up from ${before.join('.')}` : ''}`;
  return [finding('runtime-floor-raised', summary, [now], { before: old?.value, after: now.value })];
}
