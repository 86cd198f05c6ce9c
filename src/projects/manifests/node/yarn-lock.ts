import semver from 'semver';
import { InputError } from '../../../support/errors.js';
import { type DependencyFile, type LockedPackage, type Lockfile, readDependencyText } from '../dependency.js';
import { npmRequirement } from './package-json.js';

// "@pulumi/aws@^6.0.0", "@pulumi/aws@npm:^6.1.0":
const REQUEST = /(@?[^@\s",]+)@([^",]*)/g;
// `version "6.5.0"`, `version: 6.5.0`, `"@pulumi/aws": "npm:^6.0.0"`, `dependencies:`
const FIELD = /^( +)"?([^\s":]+)"?:? *"?([^"]*)/;

interface Entry {
  /** The key and the specifier of each requirement that it answers. */
  requests: [string, string][];
  version?: string;
  requires: Map<string, string>;
}

/** In both of Yarn's formats, an entry is an unindented list of requirements, with its fields indented below. */
export function readYarnLock(file: DependencyFile): Lockfile {
  const packages: LockedPackage[] = [];
  const byRequest = new Map<string, LockedPackage>();
  for (const { requests, version, requires } of entriesIn(file)) {
    const requirements = requests.map(([key, specifier]) => npmRequirement(key, specifier));
    const [first] = requirements;
    if (!first) continue;
    // a@workspace:infra/a
    const workspace = requests
      .map(([, specifier]) => /^workspace:([^*^~].*|\.)$/.exec(specifier)?.[1])
      .findLast(Boolean);
    const copy = {
      name: first.name,
      version: semver.valid(version),
      local: workspace ?? first.local ?? undefined,
      requires,
    };
    packages.push(copy);
    for (const { key, range } of requirements) byRequest.set(`${key}@${range}`, copy);
  }
  return {
    packages,
    direct: null,
    installedFor: (_member, key, requirement) => [byRequest.get(`${key}@${requirement?.range}`) ?? []].flat(),
  };
}

function entriesIn(file: DependencyFile): Entry[] {
  const entries: Entry[] = [];
  let section = '';
  for (const [index, text] of readDependencyText(file)
    .split(/\r\n?|\n/)
    .entries()) {
    const line = text.trimEnd();
    if (/^\s*(#|$)/.test(line)) continue;
    const [, indent, key = '', value = ''] = FIELD.exec(line) ?? [];
    const entry = entries.at(-1);
    if (/^\S.*:$/.test(line)) {
      const requests = [...line.slice(0, -1).matchAll(REQUEST)];
      entries.push({
        requests: requests.map(([, name = '', specifier = '']) => [name, specifier]),
        requires: new Map(),
      });
    } else if (!entry || !indent) {
      throw new InputError(`Cannot parse ${file.path} at line ${index + 1}. Correct its syntax, or generate it again.`);
    } else if (indent.length <= 2) {
      section = key;
      if (key === 'version') entry.version = value;
    } else if (/dependencies$/i.test(section)) {
      entry.requires.set(key, value.replace(/^npm:/, ''));
    }
  }
  return entries;
}
