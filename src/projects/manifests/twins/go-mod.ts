import { anyVersionOf, type DependencyFile, type Requirement, readDependencyText } from '../dependency.js';
import { twinRequirement } from './twin.js';

// github.com/pulumi/pulumi-aws/sdk/v6, github.com/acme/pulumi-a/sdk/go/a, github.com/pulumi/pulumi-a-sdk/dns/v2
const PROVIDER = /^github\.com\/([\w-]+)\/pulumi-([\w-]+?)[/-]sdk(?:\/|$)/;
/** The owners whose packages on npm are in a scope of the same name. */
const PUBLISHERS = ['pulumi', 'pulumiverse'];
// github.com/pulumi/pulumi-terraform-provider/sdks/go/random/v3
const GENERATED = /^github\.com\/pulumi\/pulumi-[\w-]+\/sdks\/go\/([\w-]+)/;
/** A commit after a release has the next release's number: `v6.1.1-0.20240101120000-abcdef123456`. */
const COMMIT = /^v(\d+\.\d+)\.\d+-(?:.*\.)?\d{14}-[0-9a-f]{12}$/;

export function readGoMod(file: DependencyFile): Requirement[] {
  const directives = [...directivesIn(readDependencyText(file))];
  const replaced = new Map(
    directives
      .filter(({ verb }) => verb === 'replace')
      .map(({ words }) => [words[0], words.slice(words.indexOf('=>') + 1)]),
  );
  const requirements = directives.flatMap(({ verb, words: [module = '', required = ''], isIndirect }) => {
    const [target = module, version = required] = replaced.get(module) ?? [];
    const twin = verb === 'require' && twinOf(module, version.replace(COMMIT, '>=$1').replace('+incompatible', ''));
    return twin
      ? { ...twin, importPath: module, isIndirect, local: /^\.{0,2}\//.test(target) ? target : undefined }
      : [];
  });
  // Each major version is a module of its own, and a library may need another than the program.
  const direct = new Set(requirements.filter(({ isIndirect }) => !isIndirect).map(({ name }) => name));
  return requirements.filter(({ name, isIndirect }) => !isIndirect || !direct.has(name));
}

function twinOf(module: string, range: string): Requirement | undefined {
  const [, owner = 'pulumi', provider = GENERATED.exec(module)?.[1]] = PROVIDER.exec(module) ?? [];
  if (!provider) return undefined;
  return PUBLISHERS.includes(owner)
    ? twinRequirement(provider, range, owner)
    : { ...anyVersionOf(module), range, hasNoTwin: true };
}

/** A directive stands on one line, or opens a block in which each line has its arguments. */
function* directivesIn(text: string): Iterable<{ verb: string; words: string[]; isIndirect: boolean }> {
  let block: string | undefined;
  for (const line of text.split(/\r\n?|\n/)) {
    const [code = '', comment = ''] = line.split('//');
    const words = code.match(/[()]|[^\s"()]+/g) ?? [];
    if (words[0] === ')') block = undefined;
    else if (words[1] === '(') block = words[2] === ')' ? undefined : words[0];
    else yield { verb: block ?? words.shift() ?? '', words, isIndirect: /^\s*indirect\b/.test(comment) };
  }
}
