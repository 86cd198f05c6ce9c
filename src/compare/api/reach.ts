// How a program reaches a nested type: found by climbing from the type, so that little else is parsed.
import { posix } from 'node:path';
import type { Side } from '../../report/report.js';
import { CONFIG, type NestedDeclaration, type Owner, type SourceFile } from './model.js';
import { remember, type Sdk, stemOf, typeKey } from './sdk.js';
import { leavesOf, qualifiedName } from './types.js';

const MAX_PATHS = 3;

export interface Reach {
  /** A few, shortest first: `Service.loadBalancers[]`. One from another module names it: `apps.v1.Deployment.spec`. */
  paths: string[];
  /** An input type that exists only because a resource's lookup state repeats its outputs. Programs never write it. */
  stateOnly: boolean;
}

export function reachFinder(sdk: Sdk): (type: Owner, side: Side) => Reach {
  const found = new Map<Owner, Reach>();
  const mentions = new Map<SourceFile, Set<string>>();
  const mentioners = new Map<SourceFile, Map<string, NestedDeclaration[]>>();

  /** Whatever in the file may hold the type. */
  function candidates(file: SourceFile, side: Side, stem: string): Owner[] {
    if (file.holds === 'owners') {
      return remember(mentions, file, () => sdk.mentionsInFile(file)).has(stem) ? sdk.ownersIn(file) : [];
    }
    if (file.holds !== side) return [];
    const index = remember(mentioners, file, () => indexByMention(sdk, file, side));
    return (index.get(stem) ?? []).flatMap((declaration) => sdk.parse(declaration) ?? []);
  }

  function climb(start: Owner, side: Side, files: SourceFile[]): Reach {
    const paths: string[] = [];
    let inState = false;
    const seen = new Set([typeKey(start)]);
    const queue = [{ type: start, below: '' }];
    for (const { type, below } of queue) {
      const holders = files.flatMap((file) => candidates(file, side, stemOf(type.name)));
      for (const holder of holders.flatMap((owner) => [owner, ...owner.methods])) {
        const steps = stepsTo(type, holder, side);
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
    return { paths: paths.slice(0, MAX_PATHS), stateOnly: inState && paths.length === 0 };
  }

  function search(type: Owner, side: Side): Reach {
    for (const files of wideningScopes(sdk, type)) {
      const reach = climb(type, side, files);
      if (reach.stateOnly || reach.paths.length > 0) return reach;
    }
    return { paths: [], stateOnly: false };
  }

  return (type, side) => remember(found, type, () => search(type, side));
}

/** Most types are named after the one resource or function that holds them, so its file is tried first. */
function* wideningScopes(sdk: Sdk, type: Owner): Generator<SourceFile[]> {
  // Settings are written in a stack's file, not in a program.
  if (type.module === CONFIG) return;
  const name = type.name.toLowerCase();
  const isNamesake = ({ path }: SourceFile) =>
    name.startsWith(
      posix
        .basename(path)
        .replace(/\..*|_/g, '')
        .toLowerCase(),
    );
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
