import { type ParseError, parse } from 'jsonc-parser';
import semver from 'semver';
import { z } from 'zod';
import { InputError } from '../../../support/errors.js';
import { type DependencyFile, type LockedPackage, type Lockfile, readStructured, tableOf } from '../dependency.js';
import { entriesOf, Sections } from './package-json.js';

const BunLock = z.object({
  lockfileVersion: z.number(),
  workspaces: tableOf(Sections.extend({ name: z.string().default('') })),
  // ["@pulumi/aws@6.1.0", "", { "dependencies": {} }, "sha512-…"], or shorter for what is not from a registry
  packages: tableOf(z.tuple([z.string()], z.unknown())),
});

export function readBunLock(file: DependencyFile): Lockfile {
  const lock = readStructured(file, parseWithTrailingCommas, BunLock);
  const byPlace = new Map<string, LockedPackage>();
  for (const [place, [id, ...rest]] of Object.entries(lock.packages)) {
    const [, name = id, resolved = ''] = /^(@?[^@]+)@(.*)/.exec(id) ?? [];
    const sections = Sections.safeParse(rest.find((field) => typeof field === 'object')).data;
    const local = /^(?:workspace|file|link):(.*)/.exec(resolved)?.[1];
    byPlace.set(place, {
      name,
      version: semver.valid(resolved),
      local,
      requires: new Map(sections && entriesOf(sections)),
    });
  }
  const members = new Map(Object.entries(lock.workspaces).map(([folder, member]) => [folder || '.', member]));

  /** A copy that only one member gets is filed under that member's name: `dns/@pulumi/aws`. */
  function installedFor(member: string, key: string): LockedPackage[] {
    const own = member === '.' ? undefined : byPlace.get(`${members.get(member)?.name}/${key}`);
    return [own ?? byPlace.get(key) ?? []].flat();
  }

  return {
    packages: [...byPlace.values()],
    direct: [...members].flatMap(([folder, member]) => entriesOf(member).flatMap(([key]) => installedFor(folder, key))),
    installedFor,
  };
}

export function refuseBinaryBunLock({ path }: DependencyFile): never {
  throw new InputError(
    `${path} is binary, and is not read. Replace it with bun.lock: ` +
      'bun install --save-text-lockfile --frozen-lockfile --lockfile-only.',
  );
}

function parseWithTrailingCommas(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) throw new SyntaxError(`at position ${errors[0].offset}`);
  return value;
}
