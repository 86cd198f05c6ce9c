// All calls of a function are followed as one, so what one caller passes seems to go wherever any caller's does:
//
//   new Box('a', tagged({ name }));
//   new Crate('b', tagged({ size }));
//
// Here `size` seems to reach `Box` too. This finds the written properties of which that may be true.
import type { Declaration } from '../../sdk/model.js';
import { remember } from '../../support/collections.js';
import type { Call, Lambda, Place } from '../program/expression.js';
import { type AbstractObject, isLiteral } from './values.js';

export class MergedCalls {
  readonly #calls = new Map<Lambda, Map<Call, AbstractObject>>();
  readonly #destinations = new Map<Place, Set<Declaration>>();
  readonly #givenToOtherPackages = new Set<AbstractObject>();

  noteCall(callee: Lambda, call: Call, args: AbstractObject): void {
    remember(this.#calls, callee, () => new Map()).set(call, args);
  }

  /** `written` is the place of an object, or of one of its properties. */
  noteDestination(written: Place, declaration: Declaration): void {
    remember(this.#destinations, written, () => new Set()).add(declaration);
  }

  noteCallOfOtherPackage(args: AbstractObject): void {
    this.#givenToOtherPackages.add(args);
  }

  /** What passes through a function with several callers, and seems to arrive at more than one kind of thing. */
  doubtfulPlaces(): Set<Place> {
    const merged = placesWithin(
      [...this.#calls.values()].flatMap((calls) => (calls.size > 1 ? [...calls.values()] : [])),
    );
    const elsewhere = placesWithin(this.#givenToOtherPackages);
    const doubtful = [...this.#destinations].filter(
      ([at, { size }]) => merged.has(at) && (size > 1 || elsewhere.has(at)),
    );
    return new Set(doubtful.map(([at]) => at));
  }
}

/** Of the objects, of their properties, and of all the literals that these hold. */
function placesWithin(objects: Iterable<AbstractObject>): Set<Place> {
  const reached = new Set(objects);
  const places = new Set<Place>();
  for (const { at, slots } of reached) {
    places.add(at);
    for (const slot of slots) {
      places.add(slot.at);
      for (const value of slot.values) if (isLiteral(value)) reached.add(value);
    }
  }
  return places;
}
