import { expect, test } from 'vitest';
import { replacementIn } from '../../../../src/compare/api/successors/advice.js';
import { stemsOf } from '../../../../src/compare/api/successors/names.js';

test.each([
  ['use domain instead', 'domain', undefined],
  ['Use field box_sizes instead', 'box_sizes', 'property'],
  ['Use `user` instead of `login`', 'user', undefined],
  ['`size` is deprecated in favour of `volume` and will be removed in the next major release.', 'volume', undefined],
  ['The `id` property has been replaced with the `boxId` property and will go in v3 of `acme`', 'boxId', 'property'],
  ['Please use acme.BoxV2 for all new work.', 'acme.BoxV2', undefined],
  ["Use the 'acme_box' data source instead.", 'acme_box', 'function'],
  ['Deprecated in favor of the `Crate` resource. Please use that resource instead.', 'Crate', 'resource'],
  ['Do not use `size`. Use `volume`.', 'volume', undefined],
])('"%s" names %s', (advice, reference, kind) => {
  expect(replacementIn(advice)).toEqual({ reference, kind });
});

test.each([
  '',
  'Will be removed.',
  'Use resource specific `account_id` attributes instead.',
  'Use `width` and `height` instead.',
  'Use `Crate`, `Tub` or `Bag`.',
  'Use `width` for boxes and `radius` for tubs.',
  'Use `width` for boxes. Use `radius` for tubs.',
  'Use the `size` attribute on the crate resource.',
  'Use `mode = "fast"` instead.',
  'Stop using `size`.',
  'Remove this field. To sum the values, use `slide_by`.',
])('"%s" names no one replacement', (advice) => {
  expect(replacementIn(advice)).toBeUndefined();
});

test.each([
  ['policyRule', 'policiesRules'],
  ['response', 'responses'],
  ['address', 'addresses'],
  ['device', 'devices'],
  ['cookie', 'cookies'],
  ['key', 'keys'],
  ['prefix', 'prefixes'],
  ['analysis', 'analyses'],
  ['child', 'children'],
  ['boxID', 'boxIDs'],
])('%s and %s are one name', (singular, plural) => {
  expect(stemsOf(singular)).toBe(stemsOf(plural));
});
