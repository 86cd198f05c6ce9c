import { dirname, isAbsolute, join, resolve } from 'node:path';
import { normalizeName } from '../../ecosystems/package.js';
import { compareVersions, parseVersion } from '../../ecosystems/version.js';
import { InputError } from '../../support/errors.js';
import { type Dependency, type DependencyFile, readDependencyText } from './dependency.js';

/** PEP 508: a name, extras, then versions or a URL, then markers. `pulumi-aws[x]>=6,<7 ; os_name == "nt"` */
const REQUIREMENT = /^([a-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:@\s*(\S+)[^;]*|([(<>=!~][^;]*))?(?:;.*)?$/is;
// >=6.1,<7 or (==6.*)
const CONSTRAINT = /^\(?(\s*(===?|[<>!~]=|[<>])\s*[\w.*+!-]+\s*(,|\)|$))*\s*$/;
// -r base.txt, --constraint=pins.txt
const INCLUDE = /^(?:-([rc])\s*|--([rc])(?:equirement|onstraint)[=\s]\s*)(.+)$/;
/** Options, paths, URLs and archives, none of which names a package on an index: `-e .`, `sdks/local`, `a.whl`. */
const UNNAMED = /^(-|\.|\$\{|[^\s@;<>=]*[/\\]|\S+\.(whl|zip|tar\.gz)(\s|;|$))/;

/** Empty for a local folder, and null for text that is no requirement. */
export function parseRequirement(text: string): Dependency[] | null {
  const [, name, url, constraint = ''] = REQUIREMENT.exec(text.trim()) ?? [];
  if (!name) return null;
  if (url && !/^(git\+|https?:)/.test(url)) return [];
  if (!CONSTRAINT.test(constraint)) return null;
  return [{ name, version: lowerBound(constraint), direct: true }];
}

/** The lowest version that a constraint of pip's (`>=6,<7`, `==6.*`) or Poetry's (`^6.1`, `5.2 || 6.0`) allows. */
export function lowerBound(constraint: string): string | null {
  const ascending = (versions: string[]) => versions.sort((a, b) => compareVersions('pypi', a, b));
  const bounds = constraint.split(/\|+/).map((alternative) => {
    // Each operator with its version. Upper bounds and exclusions are dropped, and `6.*` or `6` becomes `6.0.0`.
    const versions = [...alternative.matchAll(/([<>=!~^]*)\s*v?(\d[\w.*+!-]*)/gi)]
      .filter(([, operator = '']) => !/[<!]/.test(operator))
      .map(([, , version = '']) => version.replace(/(\.\*)+$/, ''))
      .map((version) => (/^\d+(\.\d+)?$/.test(version) ? `${version}.0.0`.split('.', 3).join('.') : version));
    return ascending(versions.filter((version) => parseVersion('pypi', version))).at(-1) ?? '0.0.0';
  });
  const [lowest = '0.0.0'] = ascending(bounds);
  return lowest === '0.0.0' ? null : lowest;
}

export function readRequirements({ source, path }: DependencyFile): Dependency[] {
  const required: Dependency[] = [];
  const constraints: Dependency[] = [];
  const seen = new Set<string>();

  function read(file: string, into: Dependency[]): void {
    const visit = `${into === required} ${resolve(file)}`;
    if (seen.has(visit)) return;
    seen.add(visit);
    for (const { line, number } of requirementLines(readDependencyText({ source, path: file }))) {
      const [, short, long, included] = INCLUDE.exec(line) ?? [];
      if (included?.includes('://')) {
        throw new InputError(`${file}, line ${number}, includes a URL. Download that file and include the copy.`);
      }
      if (included) {
        const target = included.replace(/^["']|["']$/g, '').replaceAll('\\', '/');
        read(
          isAbsolute(target) ? target : join(dirname(file), target),
          (short ?? long) === 'c' ? constraints : required,
        );
      } else if (!UNNAMED.test(line)) {
        const parsed = parseRequirement(line.replace(/\s--.*/, ''));
        if (!parsed) throw new InputError(`${file}, line ${number}, is not a requirement such as NAME==1.2.3.`);
        into.push(...parsed);
      }
    }
  }
  read(path, required);

  // All that is said of a package must hold at once, so the highest bound is the one that counts.
  return required.map((dependency) => {
    const bounds = [...required, ...constraints]
      .filter(({ name }) => normalizeName('pypi', name) === normalizeName('pypi', dependency.name))
      .flatMap(({ version }) => version ?? []);
    return { ...dependency, version: bounds.sort((a, b) => compareVersions('pypi', a, b)).at(-1) ?? null };
  });
}

/** Lines without comments, joined where one ends in a backslash. */
function* requirementLines(text: string): Iterable<{ line: string; number: number }> {
  let [line, number] = ['', 1];
  for (const [index, physical] of [...text.split(/\r\n?|\n/), ''].entries()) {
    const content = physical.replace(/(^|\s)#.*/, '').trimEnd();
    line += content.replace(/\\$/, '');
    if (content.endsWith('\\')) continue;
    if (line.trim()) yield { line: line.trim(), number };
    [line, number] = ['', index + 2];
  }
}
