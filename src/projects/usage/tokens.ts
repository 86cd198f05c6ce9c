// What a token such as `aws:s3/bucket:Bucket` names in an SDK.
import type { Declaration } from '../../sdk/model.js';
import type { Token } from '../program/expression.js';
import { providerOfToken } from '../program/yaml/read.js';
import type { SdkIndex } from './sdk-index.js';

/** Also takes the short spellings that YAML programs may use: `aws:s3:Bucket`, `random:RandomPet`. */
export function declarationFor(
  { token, names }: Pick<Token, 'token' | 'names'>,
  sdk: SdkIndex,
): Declaration | undefined {
  if (!token.includes(':') || providerOfToken(token) !== sdk.provider) return undefined;
  const [, ...parts] = token.startsWith('pulumi:providers:') ? ['', 'Provider'] : token.split(':');
  const name = parts.pop() ?? '';
  // A module's folder has only the first label of a name such as `networking.k8s.io`.
  const steps = (parts[0] ?? '').split('/').map((step) => step.replace(/\..*/, '').toLowerCase());
  // In the long spelling, the last step is the declaration's file.
  return [steps, steps.slice(0, -1)]
    .filter(({ length }) => length > 0)
    .map((path) => path.filter((step) => step !== 'index').join('/'))
    .map((module) => sdk.findInAnyCase(module, name))
    .find((declaration) => declaration?.kind === names);
}
