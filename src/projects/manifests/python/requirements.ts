import { posix } from 'node:path';
import { groupBy } from '../../../support/collections.js';
import { InputError } from '../../../support/errors.js';
import { anyVersionOf, type DependencyFile, type Requirement, readDependencyText, type Stated } from '../dependency.js';
import { pythonRequirement } from './constraints.js';

/** PEP 508: a name, extras, then versions or a URL, then markers. `pulumi-aws[x]>=6,<7 ; os_name == "nt"` */
const REQUIREMENT = /^([a-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:@\s*(\S+)[^;]*|([(<>=!~][^;]*))?(?:;.*)?$/is;
// >=6.1,<7 or (==6.*)
const CONSTRAINT = /^\(?(\s*(===?|[<>!~]=|[<>])\s*[\w.*+!-]+\s*(,|\)|$))*\s*$/;
// -r base.txt, --constraint=pins.txt
const INCLUDE = /^(?:-([rc])\s*|--([rc])(?:equirement|onstraint)[=\s]\s*)(.+)$/;
/** Options, paths, URLs and archives, none of which names a package on an index: `-e .`, `sdks/local`, `a.whl`. */
const UNNAMED = /^(-|\.|\$\{|[^\s@;<>=]*[/\\]|\S+\.(whl|zip|tar\.gz)(\s|;|$))/;
/** Of those, a folder: `sdks/local`, `-e ./sdks/local`, `file:sdks/local`. */
const FOLDER = /^(?:(?:-e|--editable)[=\s]\s*)?(?:file:(?:\/\/)?)?([\w.][^\s:;#[]*)(?:[\s;#[]|$)/;

interface Line {
  requirement: Stated;
  /** A line with a marker holds only on some machines. */
  hasMarker: boolean;
}

/** Null for text that is no requirement. */
export function parseRequirement(text: string): Requirement | null {
  const [, name, url, constraint = ''] = REQUIREMENT.exec(text.trim()) ?? [];
  if (!name || !CONSTRAINT.test(constraint)) return null;
  const requirement = pythonRequirement(name, constraint);
  if (!url) return requirement;
  if (/^(git\+|https?:)/.test(url)) return { ...requirement, url };
  // file:sdks/a, file://./sdks/a, file:///${PROJECT_ROOT}/sdks/a
  return { ...requirement, local: url.replace(/^file:(\/\/)?(\/?\$\{\w+\}\/)?/, '') };
}

/** A line that only gives a folder has the name `""`. */
export function readRequirements({ source, path }: DependencyFile): Stated[] {
  const required: Line[] = [];
  const constraints: Line[] = [];
  const seen = new Set<string>();

  function read(file: string, into: Line[]): void {
    const visit = `${into === required} ${posix.normalize(file)}`;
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
          posix.isAbsolute(target) ? target : posix.join(posix.dirname(file), target),
          (short ?? long) === 'c' ? constraints : into,
        );
      } else if (UNNAMED.test(line)) {
        const local = FOLDER.exec(line)?.[1]?.replaceAll('\\', '/');
        if (local) into.push({ requirement: { ...anyVersionOf(''), local, file }, hasMarker: false });
      } else {
        const parsed = parseRequirement(line.replace(/\s--.*/, ''));
        if (!parsed) throw new InputError(`${file}, line ${number}, is not a requirement such as NAME==1.2.3.`);
        into.push({ requirement: { ...parsed, file }, hasMarker: line.includes(';') });
      }
    }
  }
  read(path.replaceAll('\\', '/'), required);

  const limits = groupBy(
    [...required.filter(({ hasMarker }) => !hasMarker), ...constraints].map(({ requirement }) => requirement),
    ({ name }) => name,
  );
  return required.map(({ requirement }) => narrowed(requirement, limits.get(requirement.name) ?? []));
}

/** All that is said of a package must hold at once. */
function narrowed(requirement: Stated, limits: Stated[]): Stated {
  if (requirement.local !== undefined || requirement.url) return requirement;
  const all = [requirement, ...limits];
  const ranges = new Set(all.map(({ range }) => range).filter(Boolean));
  const { file } = all.find(({ isPinned }) => isPinned) ?? requirement;
  return { ...pythonRequirement(requirement.name, [...ranges].join(',')), file, listedIn: requirement.file };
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
