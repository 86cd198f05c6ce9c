// Tokens, aliases, defaults and secrets, which only the compiled JavaScript shows.
import type { Class, Node } from 'oxc-parser';
import { lastPart, nameOf, parse, sourceOf, walk } from '../../syntax/typescript/syntax.js';
import { type Behaviour, CONFIG, type DefaultSource, emptyBehaviour, formatDefault } from '../model.js';

/** By class name. */
export function readResourceCode(text: string): Map<string, Behaviour> {
  const behaviours = new Map<string, Behaviour>();
  walk(parse(text, 'js'), (node) => {
    if ((node.type === 'ClassDeclaration' || node.type === 'ClassExpression') && node.id) {
      behaviours.set(node.id.name, readClass(node, text));
      return 'skip';
    }
    if (node.type === 'AssignmentExpression') {
      const [className = '', field] = nameOf(node.left).split('.');
      const behaviour = behaviours.get(className);
      if (behaviour && field === '__pulumiType') behaviour.token = stringIn(node.right);
    }
    return undefined;
  });
  return behaviours;
}

function readClass({ body }: Class, text: string): Behaviour {
  const behaviour = emptyBehaviour();
  for (const element of body.body) {
    if (element.type === 'PropertyDefinition' && nameOf(element.key) === '__pulumiType') {
      behaviour.token = stringIn(element.value);
    } else if (element.type === 'MethodDefinition' && element.kind === 'constructor') {
      walk(element.value, (node) => noteConstructorFact(node, behaviour, text));
    }
  }
  return behaviour;
}

function noteConstructorFact(node: Node, behaviour: Behaviour, text: string): undefined {
  if (node.type === 'CallExpression' && node.callee.type === 'Super') {
    behaviour.token ??= stringIn(node.arguments[0]);
  } else if (node.type === 'AssignmentExpression') {
    const input = /^(?:resourceInputs|inputs)\.(.+)/.exec(nameOf(node.left))?.[1];
    if (input === undefined) return;
    noteDefault(behaviour, input, node.right, text);
    if (text.slice(node.start, node.end).includes('pulumi.secret(')) behaviour.secrets.input.add(input);
  } else if (node.type === 'Property' && node.value.type === 'ArrayExpression') {
    const option = nameOf(node.key);
    const strings: string[] = [];
    walk(node.value, (part) => void strings.push(...stringsIn([part])));
    if (option === 'aliases') behaviour.aliases.push(...strings);
    if (option === 'replaceOnChanges') behaviour.replaceOnChanges.push(...strings);
    if (option === 'additionalSecretOutputs') behaviour.secrets.output = new Set(strings);
  }
}

/** The defaults of settings, under the name `config`. */
export function readConfigCode(text: string): Map<string, Behaviour> {
  const behaviour = emptyBehaviour();
  walk(parse(text, 'js'), (node) => {
    const isRead = node.type === 'ReturnStatement' || node.type === 'AssignmentExpression';
    const setting = isRead && /__config\.\w+\("([^"]+)"\)/.exec(text.slice(node.start, node.end))?.[1];
    if (!setting) return undefined;
    noteDefault(behaviour, setting, node, text);
    return 'skip';
  });
  return new Map([[CONFIG, behaviour]]);
}

/** The defaults that a nested type's `…ProvideDefaults` function gives it. */
export function readNestedCode(text: string): Behaviour {
  const behaviour = emptyBehaviour();
  walk(parse(text, 'js'), (node) => {
    if (node.type === 'Property') noteDefault(behaviour, nameOf(node.key), node, text);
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

function alternatives(node: Node): Node[] {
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
