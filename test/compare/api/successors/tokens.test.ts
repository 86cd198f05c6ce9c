import { expect, test } from 'vitest';
import { ownTokenIn } from '../../../../src/compare/api/successors/shortcuts/tokens.js';

const tokenIn = (code) => ownTokenIn(Buffer.from(code), { module: 'storage/v2', name: 'Box' });

test.each([
  `const aliases = [{ type: "acme:storage/v1:Box" }];\nBox.__pulumiType = 'acme:storage/v2:Box';`,
  `pulumi.Alias(type_="acme:storage/v1:Box")\nsuper(Box, __self__).__init__(\n'acme:storage/v2:Box',`,
])("the shortcut finds the token in the generator's layout: %j", (code) => {
  expect(tokenIn(code)).toBe('acme:storage/v2:Box');
});

test.each([
  `const aliases = [{ type: "acme:storage/v2:Box" }];\nBox.__pulumiType = 'acme:other:Box';`,
  `const aliases = [{ type: 'acme:storage/v2:Box' }];\nBox.__pulumiType = 'acme:other:Box';`,
  `// Was known as acme:storage/v2:Box'`,
])('the shortcut gives no answer for %j', (code) => {
  expect(tokenIn(code)).toBeUndefined();
});
