// How a program reaches a nested type: found by climbing from the type, so that little else is parsed.
import type { Side } from '../report/report.js';
import { groupBy, remember } from '../support/collections.js';
import { copyString } from '../support/text.js';
import { CONFIG, type Declaration } from './model.js';
import type { NestedTypeSpan, SourceFile } from './reader.js';
import { type Sdk, stemOf, typeKey } from './sdk.js';
import { qualifiedName, type Type } from './types.js';

const MAX_PATHS = 3;
const MAX_FILE_NAME = 255;
/** By convention these blocks hold the caller's question, which a function returns as it was given. */
const QUERY = /(?:^f|F)ilters?$|^sorts?$/;

interface Reach {
  /** A few, shortest first: `Service.loadBalancers[]`. One from another module names it: `apps.v1.Deployment.spec`. */
  paths: string[];
  /** An input type that exists only because a resource's lookup state repeats its outputs. Programs never write it. */
  stateOnly: boolean;
  /** Reached only through functions' optional arguments that they also return, filling them in if need be. */
  computed: boolean;
}

interface Scope {
  files: Set<SourceFile>;
  byName: Map<string, SourceFile[]>;
}

export function reachFinder(sdk: Sdk): (type: Declaration, side: Side) => Reach {
  const unsearched = new Set(sdk.reader.files);
  const mentioningFiles = new Map<string, SourceFile[]>();
  const mentioningTypes = new Map<SourceFile, Map<string, NestedTypeSpan[]>>();
  const scopes = new Map<string, Scope>();

  function include(file: SourceFile): void {
    if (!unsearched.delete(file)) return;
    const { holds } = file;
    const index = holds === 'input' || holds === 'output' ? indexByMention(sdk, file, holds) : undefined;
    if (index) mentioningTypes.set(file, index);
    for (const stem of index?.keys() ?? sdk.mentionsInFile(file)) {
      const files = mentioningFiles.get(stem);
      if (files) files.push(file);
      else mentioningFiles.set(index ? stem : copyString(stem), [file]);
    }
  }

  /** Whatever in the file may hold the type. */
  function candidates(file: SourceFile, stem: string): Declaration[] {
    if (file.holds === 'owners') return sdk.declarationsIn(file);
    return (mentioningTypes.get(file)?.get(stem) ?? []).flatMap((declaration) => sdk.parse(declaration) ?? []);
  }

  /** The files that serve this side: those of a module, or all. */
  function scopeOf(module: string | null, side: Side): Scope {
    return remember(scopes, `${side} ${module}`, () => {
      const files = module === null ? sdk.reader.files : sdk.filesOf(module);
      const serving = files.filter(({ holds }) => holds === 'owners' || holds === side);
      return { files: new Set(serving), byName: groupBy(serving, nameOf) };
    });
  }

  /** Most types are named after the one resource or function that holds them, so its file is tried first. */
  function* wideningScopes({ module, name }: Declaration, side: Side): Generator<Set<SourceFile>> {
    // Settings are written in a stack's file, not in a program.
    if (module === CONFIG) return;
    const { files, byName } = scopeOf(module, side);
    const lowerName = name.toLowerCase();
    const prefixes = Array.from({ length: Math.min(name.length, MAX_FILE_NAME) + 1 }, (_, end) =>
      lowerName.slice(0, end),
    );
    yield new Set(prefixes.flatMap((prefix) => byName.get(prefix) ?? []));
    yield files;
    yield scopeOf(null, side).files;
  }

  function climb(start: Declaration, side: Side, scope: Set<SourceFile>): Reach {
    const paths: string[] = [];
    let inState = false;
    let computed = true;
    const seen = new Set([typeKey(start)]);
    const queue = [{ type: start, below: '' }];
    for (const { type, below } of queue) {
      const stem = stemOf(type.name);
      const files = (mentioningFiles.get(stem) ?? []).filter((file) => scope.has(file)).sort(byPath);
      const holders = files.flatMap((file) => candidates(file, stem));
      for (const holder of holders.flatMap((owner) => [owner, ...owner.methods])) {
        const steps = stepsTo(type, holder, side);
        if (holder.kind !== 'type') {
          computed &&= steps.every((step) => isComputed(holder, step));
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
    for (const scope of wideningScopes(type, side)) {
      scope.forEach(include);
      const reach = climb(type, side, scope);
      if (reach.stateOnly || reach.paths.length > 0) return reach;
    }
    return { paths: [], stateOnly: false, computed: false };
  };
}

function isComputed({ kind, input, output }: Declaration, step: string): boolean {
  const [, property = ''] = step.split(/[.[]/);
  const result = output?.get(property);
  if (kind !== 'function' || input?.get(property)?.optional !== true || !result) return false;
  return !result.optional || !QUERY.test(property);
}

function byPath(a: SourceFile, b: SourceFile): number {
  return a.path < b.path ? -1 : 1;
}

/** How the names of the types that a file's owner holds would start. Empty for a file of types. */
function nameOf({ path, holds }: SourceFile): string {
  return holds === 'owners' ? path.replace(/.*\/|\..*|_/g, '').toLowerCase() : '';
}

function indexByMention(sdk: Sdk, file: SourceFile, side: Side): Map<string, NestedTypeSpan[]> {
  const index = new Map<string, NestedTypeSpan[]>();
  for (const declaration of sdk.nestedTypesIn(file, side).values()) {
    for (const stem of sdk.mentionsIn(declaration.text)) remember(index, stem, () => []).push(declaration);
  }
  return index;
}

/** `.ipamConfigs[]`, for each property of the holder that holds the type. */
function stepsTo(type: Declaration, holder: Declaration, side: Side): string[] {
  const found: string[] = [];
  for (const [property, member] of holder[side] ?? []) {
    const steps = stepsInto(member.type, type);
    if (steps !== undefined) found.push(`.${property}${steps}`);
  }
  return found;
}

/** `[]` leads into a list, and `.*` into a map. */
function stepsInto(type: Type, target: Declaration, steps = ''): string | undefined {
  switch (type.kind) {
    case 'list':
    case 'map':
      return stepsInto(type.of, target, steps + (type.kind === 'list' ? '[]' : '.*'));
    case 'union':
      return type.options.map((option) => stepsInto(option, target, steps)).find((found) => found !== undefined);
    default:
      return type.kind === 'named' && type.name === target.name && type.module === target.module ? steps : undefined;
  }
}
