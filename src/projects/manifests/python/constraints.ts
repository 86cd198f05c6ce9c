// Which versions a constraint allows, in pip's spelling (`>=6,<7`, `==6.*`) or in Poetry's (`^6.1`, `5.2 || 6.0`).
import { satisfies } from '@renovatebot/pep440';
import { normalizeName } from '../../../ecosystems/package.js';
import { compareVersions, parseVersion } from '../../../ecosystems/version.js';
import { anyVersionOf, type Requirement } from '../dependency.js';

/** One comparison, in pip's spelling. */
interface Clause {
  operator: string;
  version: string;
}

export function pythonRequirement(name: string, constraint: string): Requirement {
  const alternatives = constraint.split(/\|+/).map(clausesOf);
  const [lowest = '0.0.0'] = ascending(alternatives.map(lowerBound));
  const isPin = ({ operator, version }: Clause) => operator === '==' && !version.endsWith('*');
  const meets = (wanted: string, { operator, version }: Clause) =>
    satisfies(wanted, operator + version, { prereleases: true });
  return {
    ...anyVersionOf(normalizeName('pypi', name)),
    range: constraint.replace(/[()\s]+/g, ' ').trim(),
    lowest: lowest === '0.0.0' ? null : lowest,
    isPinned: alternatives.length === 1 && alternatives.flat().some(isPin),
    allows: (version) => alternatives.some((clauses) => clauses.every((clause) => meets(version, clause))),
  };
}

function clausesOf(constraint: string): Clause[] {
  // Each operator with its version: `>= 6.1`, `^6`, `6.*`.
  return [...constraint.matchAll(/([<>=!~^]{0,3}) ?v?(\d[\w.*+!-]*)/gi)].flatMap(([, operator = '', version = '']) => {
    if (!parseVersion('pypi', withoutWildcard(version))) return [];
    if (operator !== '^' && operator !== '~') return [{ operator: /^=*$/.test(operator) ? '==' : operator, version }];
    // `^` keeps the numbers up to the first that is not 0, and `~` keeps the first two.
    const numbers = /^\d+(\.\d+)*/.exec(version)?.[0].split('.') ?? [];
    const kept = operator === '~' ? 2 : numbers.findIndex((number) => number !== '0') + 1 || numbers.length;
    return [
      { operator: '>=', version: withoutWildcard(version) },
      { operator: '==', version: `${numbers.slice(0, kept).join('.')}.*` },
    ];
  });
}

/** Upper bounds and exclusions are dropped, and `6.*` or `6` becomes `6.0.0`. */
function lowerBound(clauses: Clause[]): string {
  const versions = clauses
    .filter(({ operator }) => !/[<!]/.test(operator))
    .map(({ version }) => withoutWildcard(version))
    .map((version) => (/^\d+(\.\d+)?$/.test(version) ? `${version}.0.0`.split('.', 3).join('.') : version));
  return ascending(versions).at(-1) ?? '0.0.0';
}

function withoutWildcard(version: string): string {
  return version.replace(/(\.\*)+$/, '');
}

function ascending(versions: string[]): string[] {
  return versions.sort((a, b) => compareVersions('pypi', a, b));
}
