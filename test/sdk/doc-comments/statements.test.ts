import { expect, test } from 'vitest';
import { deprecationStatedIn } from '../../../src/sdk/doc-comments/statements.js';

const resource = { kind: 'resource', module: 'storage', name: 'Box' };
const lookup = { kind: 'function', module: 'storage', name: 'getBox' };
const property = { kind: 'property', module: 'storage', name: 'maxSize' };

// biome-ignore format: one case to a line
test.each([
  [resource, 'Manages a box.\n\n> This resource is deprecated and will be removed in 9.0. Use `Crate` instead!\n\nMore.', 'This resource is deprecated and will be removed in 9.0. Use `Crate` instead!'],
  [resource, '!> **WARNING:** This resource has been\n> deprecated. It holds things. See how to [migrate](https://example.com/a.b).', 'This resource has been deprecated. See how to migrate.'],
  [resource, '> **DEPRECATION:** This resource is deprecated.', 'This resource is deprecated.'],
  [resource, '`acme.storage.Box` is in a deprecation phase until June.', '`acme.storage.Box` is in a deprecation phase until June.'],
  [resource, '## Notes\n\nThe `acme_storage_box` resource is now deprecated.', 'The `acme_storage_box` resource is now deprecated.'],
  [resource, 'A box.\n\n> This is deprecated, due for removal in 9.0.', 'This is deprecated, due for removal in 9.0.'],
  [resource, 'A box. Deprecated in v1.16. Use Crate instead.', 'Deprecated in v1.16. Use Crate instead.'],
  [lookup, '#### DEPRECATED! Use `getCrate`.', 'DEPRECATED! Use `getCrate`.'],
  [lookup, 'The `acme_storage_box` data source is deprecated.', 'The `acme_storage_box` data source is deprecated.'],
  [property, '(Optional, **Deprecated**) The size.', '(Optional, Deprecated) The size.'],
  [property, '**Deprecated** The size.', 'Deprecated: The size.'],
  [property, 'The size\n**Deprecated**: Use size*in*bytes.', 'Deprecated: Use size_in_bytes.'],
  [property, 'The size. `max_size` is deprecated in favor of `volume`.', '`max_size` is deprecated in favor of `volume`.'],
  [property, 'The size. Note: This field is deprecated.', 'This field is deprecated.'],
])('a statement about the thing itself, case %#', (subject, comment, sentence) => {
  expect(deprecationStatedIn(comment, subject)).toBe(sentence);
});

test.each([
  [property, 'Note: `small` and `large` values are deprecated.'],
  [property, 'Valid values are `new` and `old` (deprecated).'],
  [property, 'Deprecated: the value `old` is deprecated.'],
  [property, 'One of:\n* `old` - The first.\n  Deprecated.\n* `new` - The second.'],
  [property, 'One of: * New: The second. * Old: The first. (Deprecated) Nothing makes it.'],
  [property, 'May be `old`. This is deprecated.'],
  [property, 'Deprecated images are left out.'],
  [property, 'Replaces the deprecated `size` field.'],
  [property, 'This field is deprecated for log rules.'],
  [property, 'This field is not deprecated.'],
  [property, 'This field will be deprecated some day.'],
  [property, 'This resource is deprecated.'],
  [{ ...property, name: 'deprecated' }, 'Deprecated: whether the image is.'],
  [resource, 'The `size` field is deprecated.'],
  [resource, '> **Deprecated:** `size` will be removed.'],
  [resource, 'This field is deprecated.'],
  [resource, '`acme.storage.BoxLid` has been deprecated.'],
  [resource, '`acme.legacy.Box` is deprecated.'],
  [resource, 'Import functionality for this resource is deprecated.'],
  [resource, 'The upstream API is deprecated.'],
  [resource, '```ts\n\nThis resource is deprecated.\n```'],
  [resource, '### `size`\n\nDeprecated. Use `volume`.'],
  [lookup, 'The `acme_storage_box` resource is deprecated.'],
])('no statement about the thing itself, case %#: %j %j', (subject, comment) => {
  expect(deprecationStatedIn(comment, subject)).toBeNull();
});
