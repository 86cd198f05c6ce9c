// Arbitrary schemas for the generator.
import fc from 'fast-check';

const PLAIN_TYPES = ['string', 'number', 'any', 'list<string>', 'map<any>', 'map<string>', 'string | boolean'];
const some = (names, value) => fc.dictionary(fc.constantFrom(...names), value, { noNullPrototype: true });
const property = fc.record({
  type: fc.tuple(fc.constantFrom(...PLAIN_TYPES), fc.constantFrom('', '?')).map((parts) => parts.join('')),
  secret: fc.boolean(),
  default: fc.constantFrom(undefined, 1, 'x'),
});
const properties = some(['name', 'maxSize', 'tags'], property);
const declaration = fc.record({ inputs: properties, outputs: properties });
const holder = { inputs: { lid: 'Lid' }, outputs: { lid: 'Lid' } };
export const schema = fc.record({
  resources: some(['Box', 'Crate'], declaration).map((resources) => ({ ...resources, Holder: holder })),
  functions: some(['getBox', 'listCrates'], declaration),
  types: fc.record({ Lid: properties }),
  enums: fc.record({
    Tier: fc
      .subarray(['a', 'b', 'c'], { minLength: 1 })
      .map((values) => Object.fromEntries(values.map((value) => [value, value]))),
  }),
});
