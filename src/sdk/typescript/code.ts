// Tokens, aliases, defaults and secrets, which only the code shows: the compiled JavaScript, or else the source.
import type { Class, Node } from 'oxc-parser';
import type { LineFinder } from '../../support/text.js';
import { lastPart, nameOf, parse, sourceOf, walk } from '../../syntax/typescript/syntax.js';
import {
  type Behaviour,
  type BehaviourLines,
  CONFIG,
  type DefaultSource,
  emptyBehaviour,
  formatDefault,
} from '../model.js';
import { withoutAssertions } from './entries.js';
import { languageOf } from './layout.js';

/** A file of code, or a span of one. */
export interface Code {
  file: string;
  text: string;
  lineAt: LineFinder;
}

type LocatedBehaviour = Behaviour & { lines: BehaviourLines };

/** `size` in `resourceInputs["size"]`, as `nameOf` spells it. */
const INPUT = /^(?:resourceInputs|inputs)\.(.+)/;
/** A lookup assigns each input too, from its state: `state?.size` or `(state ? state.size : undefined)`. */
const FROM_STATE = /^\(?state\b/;
/** `host` in `__config.get("host")`, or in a source's `__config.getObject<string[]>("host")`. */
const SETTING = /__config\.\w+(?:<[^(]*>)?\("([^"]+)"\)/;
const READS_OF_SETTINGS = new Set(['ReturnStatement', 'AssignmentExpression', 'VariableDeclarator']);

/** By class name. */
export function readResourceCode(code: Code): Map<string, Behaviour> {
  const behaviours = new Map<string, LocatedBehaviour>();
  walk(parse(code.text, languageOf(code.file)), (node) => {
    if ((node.type === 'ClassDeclaration' || node.type === 'ClassExpression') && node.id) {
      behaviours.set(node.id.name, readClass(node, code));
      return 'skip';
    }
    if (node.type === 'AssignmentExpression') {
      const [className = '', field] = nameOf(node.left).split('.');
      const behaviour = behaviours.get(className);
      if (behaviour && field === '__pulumiType') noteToken(behaviour, node.right, code);
    }
    return undefined;
  });
  return behaviours;
}

function startingAt(offset: number, { file, lineAt }: Code): LocatedBehaviour {
  return { ...emptyBehaviour(), lines: { file, fallback: lineAt(offset), inputs: new Map() } };
}

function readClass({ start, body }: Class, code: Code): LocatedBehaviour {
  const behaviour = startingAt(start, code);
  for (const element of body.body) {
    if (element.type === 'PropertyDefinition' && nameOf(element.key) === '__pulumiType') {
      if (element.value) noteToken(behaviour, element.value, code);
    } else if (element.type === 'MethodDefinition' && element.kind === 'constructor') {
      walk(element.value, (node) => noteConstructorFact(node, behaviour, code));
    }
  }
  return behaviour;
}

function noteToken(behaviour: LocatedBehaviour, value: Node, { lineAt }: Code): void {
  behaviour.token = stringIn(value);
  behaviour.lines.token = lineAt(value.start);
}

function noteConstructorFact(node: Node, behaviour: LocatedBehaviour, { text, lineAt }: Code): undefined {
  const { lines } = behaviour;
  if (node.type === 'CallExpression' && node.callee.type === 'Super') {
    behaviour.token ??= stringIn(node.arguments[0]);
    lines.fallback = lineAt(node.start);
  } else if (node.type === 'AssignmentExpression') {
    const input = INPUT.exec(nameOf(node.left))?.[1];
    if (input === undefined) return;
    const value = text.slice(node.right.start, node.right.end);
    noteDefault(behaviour, input, node.right, text);
    if (value.includes('pulumi.secret(')) behaviour.secrets.input.add(input);
    if (!lines.inputs.has(input) && !FROM_STATE.test(value)) lines.inputs.set(input, lineAt(node.start));
  } else if (node.type === 'Property' && node.value.type === 'ArrayExpression') {
    const option = nameOf(node.key);
    const strings: string[] = [];
    walk(node.value, (part) => void strings.push(...stringsIn([part])));
    if (option === 'aliases') {
      behaviour.aliases.push(...strings);
    } else if (option === 'replaceOnChanges') {
      behaviour.replaceOnChanges.push(...strings);
      lines.replaceOnChanges = lineAt(node.start);
    } else if (option === 'additionalSecretOutputs') {
      behaviour.secrets.output = new Set(strings);
      lines.secretOutputs = lineAt(node.start);
    }
  }
}

/** The defaults of settings, under the name `config`. */
export function readConfigCode(code: Code): Map<string, Behaviour> {
  const { text, lineAt } = code;
  const behaviour = startingAt(0, code);
  walk(parse(text, languageOf(code.file)), (node) => {
    const isRead = READS_OF_SETTINGS.has(node.type);
    const setting = isRead && SETTING.exec(text.slice(node.start, node.end))?.[1];
    if (!setting) return undefined;
    noteDefault(behaviour, setting, node, text);
    behaviour.lines.inputs.set(setting, lineAt(node.start));
    return 'skip';
  });
  return new Map([[CONFIG, behaviour]]);
}

/** The defaults that a nested type's `…ProvideDefaults` function gives it. The text is empty if it has none. */
export function readNestedCode(code: Code): Behaviour {
  const { text, lineAt } = code;
  const behaviour = startingAt(0, code);
  if (text === '') return behaviour;
  walk(parse(text, languageOf(code.file)), (node) => {
    if (node.type !== 'Property') return undefined;
    noteDefault(behaviour, nameOf(node.key), node, text);
    behaviour.lines.inputs.set(nameOf(node.key), lineAt(node.start));
    return undefined;
  });
  return behaviour;
}

function noteDefault({ defaults }: Behaviour, property: string, value: Node, text: string): void {
  walk(value, (node) => {
    const [, ...fallbacks] = alternatives(node);
    if (fallbacks.length === 0) return undefined;
    defaults.set(property, formatDefault(fallbacks.flatMap((fallback) => sourcesOf(fallback, text))));
    return 'skip';
  });
}

/** The two halves of `a ?? b`, of `a || b`, or of `(_a = a) !== null && _a !== void 0 ? _a : b` in older output. */
function choiceIn(node: Node): [Node, Node] | null {
  // `a?.b` compiles to `a === null || a === void 0 ? …`, which chooses no value.
  if (node.type === 'LogicalExpression') {
    return node.operator === '&&' || node.left.type === 'BinaryExpression' ? null : [node.left, node.right];
  }
  if (node.type !== 'ConditionalExpression' || node.test.type !== 'LogicalExpression') return null;
  const nullCheck = node.test.left;
  if (nullCheck.type !== 'BinaryExpression' || nullCheck.operator !== '!==') return null;
  return [nullCheck.left.type === 'AssignmentExpression' ? nullCheck.left.right : nullCheck.left, node.alternate];
}

function alternatives(expression: Node): Node[] {
  const node = withoutAssertions(expression);
  return choiceIn(node)?.flatMap(alternatives) ?? [node];
}

function sourcesOf(node: Node, text: string): DefaultSource[] {
  if (node.type === 'Literal') return [{ value: node.value }];
  if (node.type === 'CallExpression' && lastPart(nameOf(node.callee)).startsWith('getEnv')) {
    return stringsIn(node.arguments).map((variable) => ({ variable }));
  }
  return [{ code: sourceOf(node, text) }];
}

function stringIn(node: Node | null | undefined): string | null {
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : null;
}

function stringsIn(nodes: Node[]): string[] {
  return nodes.flatMap((node) => stringIn(node) ?? []);
}
