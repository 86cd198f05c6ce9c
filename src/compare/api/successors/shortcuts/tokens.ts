// Finds a resource's token without parsing its code. A major release of the largest provider removes 10,000 resources.
import type { Declaration } from '../../../../sdk/model.js';
import { shortcut } from '../../../../sdk/shortcuts/switch.js';

/**
 * Generators write a resource's own token in single quotes, after its aliases in double ones. Answers only for a token
 * that has exactly the resource's module and name, such as `'acme:storage/v1:Box'`.
 */
export const ownTokenIn = shortcut((code: Buffer, { module, name }: Declaration): string | undefined => {
  const ending = `:${module}:${name}`;
  const at = code.indexOf(`${ending}'`);
  const end = at + Buffer.byteLength(ending);
  if (at === -1 || code.includes(`:${name}'`, end) || code.includes(`:${name}"`, end)) return undefined;
  const token = code.toString('utf8', code.lastIndexOf("'", at) + 1, end);
  return /^[\w-]+:[^:]*:\w+$/.test(token) ? token : undefined;
});
