import { z } from 'zod';
import { configSchema } from './schema.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const VARIABLE: JsonSchema = { type: 'string', pattern: '\\$\\{' };

/**
 * The schema for editors. It is wider than zod's, since the file may hold a `${VARIABLE}` for any value and one item
 * for a list, and since an editor reads `4.10` as a number where we read text.
 */
export function editorSchema(): JsonSchema {
  const schema = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' });
  return { $schema: schema.$schema, title: 'provider-watch configuration', ...lenient(schema) };
}

function lenient(schema: JsonSchema): JsonSchema {
  // Patterns are dropped: ours use \p{…}, which editors may not support, and a variable would not match them.
  const { description, default: fallback, pattern: _unicodePattern, ...rest } = schema;
  const notes = { description, default: fallback };
  const inner = (child: unknown) => (isSchema(child) ? lenient(child) : {});
  if (rest.type === 'array') {
    return { ...notes, anyOf: [{ ...rest, items: inner(rest.items) }, inner(rest.items)] };
  }
  if (rest.type === 'object') {
    const properties = Object.entries(rest.properties ?? {}).map(([key, child]) => [key, inner(child)]);
    const additionalProperties = rest.additionalProperties && inner(rest.additionalProperties);
    return { ...notes, ...rest, properties: Object.fromEntries(properties), additionalProperties };
  }
  if (rest.type === 'string' && !rest.enum) return { ...notes, anyOf: [rest, { type: 'number' }, { type: 'null' }] };
  return { ...notes, anyOf: [rest, VARIABLE] };
}

function isSchema(value: unknown): value is JsonSchema {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
