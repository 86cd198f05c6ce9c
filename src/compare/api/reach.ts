// How a program reaches a nested type: found by climbing from the type, so that little else is parsed.
import type { Side } from '../../report/report.js';
import { CONFIG, type NestedDeclaration, type Owner, type SourceFile } from './model.js';
import { remember, type Sdk, stemOf, typeKey } from './sdk.js';
import { detached } from './text.js';
import { leavesOf, qualifiedName } from './types.js';

const MAX_PATHS = 3;

interface Reach {
  /** A few, shortest first: `Service.loadBalancers[]`. One from another module names it: `apps.v1.Deployment.spec`. */
  paths: string[];
  /** An input type that exists only because a resource's lookup state repeats its outputs. Programs never write it. */
  stateOnly: boolean;
  /** Held only as a function's optional argument that the function always returns, filling it in if need be. */
  computed: boolean;
}

export function reachFinder(sdk: Sdk): (type: Owner, side: Side) => Reach {
  const unsearched = new Set(sdk.reader.files);
  const mentioningFiles = new Map<string, SourceFile[]>();
  const mentioningTypes = new Map<SourceFile, Map<string, NestedDeclaration[]>>();

  function include(file: SourceFile): void {
    if (!unsearched.delete(file)) return;
    for (const stem of sdk.mentionsInFile(file)) {
      const files = mentioningFiles.get(stem);
      if (files) files.push(file);
      else mentioningFiles.set(detached(stem), [file]);
    }
  }

  /** Whatever in the file may hold the type. */
  function candidates(file: SourceFile, side: Side, stem: string): Owner[] {
    if (file.holds === 'owners') return sdk.ownersIn(file);
    if (file.holds !== side) return [];
    const index = remember(mentioningTypes, file, () => indexByMention(sdk, file, side));
    return (index.get(stem) ?? []).flatMap((declaration) => sdk.parse(declaration) ?? []);
  }

  function climb(start: Owner, side: Side, scope: Set<SourceFile>): Reach {
    const paths: string[] = [];
    let inState = false;
    let computed = true;
    const seen = new Set([typeKey(start)]);
    const queue = [{ type: start, below: '' }];
    for (const { type, below } of queue) {
      const stem = stemOf(type.name);
      const files = (mentioningFiles.get(stem) ?? []).filter((file) => scope.has(file)).sort(byPath);
      const holders = files.flatMap((file) => candidates(file, side, stem));
      for (const holder of holders.flatMap((owner) => [owner, ...owner.methods])) {
        const steps = stepsTo(type, holder, side);
        if (type === start) computed &&= steps.every((step) => isComputed(holder, step));
        if (holder.kind !== 'type') {
          const name = holder.module === start.module ? holder.name : qualifiedName(holder);
          paths.push(...steps.map((step) => name + step + below));
          inState ||= side === 'input' && holder.hasState && stepsTo(type, holder, 'output').length > 0;
        } else if (steps.length > 0 && !seen.has(typeKey(holder))) {
          seen.add(typeKey(holder));
          queue.push({ type: holder, below: steps[0] + below });
        }
      }
      if (paths.length >= MAX_PATHS) break;
    }
    return { paths: paths.slice(0, MAX_PATHS), stateOnly: inState && paths.length === 0, computed };
  }

  return (type, side) => {
    for (const files of wideningScopes(sdk, type)) {
      const scope = files.filter(({ holds }) => holds === 'owners' || holds === side);
      scope.forEach(include);
      const reach = climb(type, side, new Set(scope));
      if (reach.stateOnly || reach.paths.length > 0) return reach;
    }
    return { paths: [], stateOnly: false, computed: false };
  };
}

function isComputed({ kind, input, output }: Owner, step: string): boolean {
  const [, property = ''] = step.split(/[.[]/);
  return kind === 'function' && input?.get(property)?.optional === true && output?.get(property)?.optional === false;
}

function byPath(a: SourceFile, b: SourceFile): number {
  return a.path < b.path ? -1 : 1;
}

/** Most types are named after the one resource or function that holds them, so its file is tried first. */
function* wideningScopes(sdk: Sdk, type: Owner): Generator<SourceFile[]> {
  // Settings are written in a stack's file, not in a program.
  if (type.module === CONFIG) return;
  const name = type.name.toLowerCase();
  const isNamesake = ({ path }: SourceFile) => name.startsWith(path.replace(/.*\/|\..*|_/g, '').toLowerCase());
  const files = sdk.filesOf(type.module);
  yield files.filter((file) => file.holds !== 'owners' || isNamesake(file));
  yield files;
  yield sdk.reader.files;
}

function indexByMention(sdk: Sdk, file: SourceFile, side: Side): Map<string, NestedDeclaration[]> {
  const index = new Map<string, NestedDeclaration[]>();
  for (const declaration of sdk.nestedTypesIn(file, side).values()) {
    for (const stem of sdk.mentionsIn(declaration.text)) remember(index, stem, () => []).push(declaration);
  }
  return index;
}

/** `.ipamConfigs[]`, for each property of the holder that holds the type. */
function stepsTo(type: Owner, holder: Owner, side: Side): string[] {
  const found: string[] = [];
  for (const [property, member] of holder[side] ?? []) {
    const match = leavesOf(member.type).find(
      ({ leaf }) => leaf.kind === 'named' && leaf.name === type.name && leaf.module === type.module,
    );
    if (match) found.push(`.${property}${match.steps}`);
  }
  return found;
}
