import type { z } from 'zod';
import { codeOf, InputError, messageOf } from '../../support/errors.js';
import { decodeText } from '../../support/text-file.js';
import type { ProjectSource } from '../source.js';

/** A package that a manifest asks for or a lockfile holds. */
export interface Dependency {
  name: string;
  /** The exact version, else the lowest that the requirement allows. */
  version: string | null;
  /** Whether the project itself asks for it. Absent where the file cannot tell. */
  direct?: boolean;
  /** npm's range, which tells apart the versions of one package that a lockfile holds. */
  range?: string;
}

/** A manifest or a lockfile. */
export interface DependencyFile {
  source: ProjectSource;
  path: string;
}

export function readDependencyText({ source, path }: DependencyFile): string {
  let text: string;
  try {
    text = decodeText(source.read(path));
  } catch (error) {
    const reason = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new InputError(`Cannot read ${path}: ${reason}.`);
  }
  if (/^<{7} /m.test(text)) throw new InputError(`${path} holds a merge conflict. Resolve it first.`);
  return text;
}

/** Reads a JSON, TOML or YAML file into the shape that `schema` gives. */
export function readStructured<T>(file: DependencyFile, parse: (text: string) => unknown, schema: z.ZodType<T>): T {
  const { path } = file;
  const text = readDependencyText(file);
  if (!text.trim()) throw new InputError(`${path} is empty. Restore it, or generate it again.`);
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    throw new InputError(`Cannot parse ${path}${lineOfError(error, text)}. Correct its syntax, or generate it again.`);
  }
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  throw new InputError(
    `${path} is not laid out as expected at ${issue?.path.join('.') || 'the top'}: ${issue?.message}.`,
  );
}

/** Only the line is taken from a parser's error: its message quotes the file, whose URLs can hold tokens. */
function lineOfError(error: unknown, text: string): string {
  const offset = /at position (\d+)/.exec(messageOf(error))?.[1];
  if (offset) return ` at line ${text.slice(0, Number(offset)).split('\n').length}`;
  const line = error instanceof Error && 'line' in error ? error.line : /at line (\d+)/.exec(messageOf(error))?.[1];
  return line ? ` at line ${line}` : '';
}
