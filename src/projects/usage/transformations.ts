// A transformation is given the inputs and options of resources as plain objects. Which resources it changes is decided
// at run time, so a property that it names is a possible use of that property on any of them.
import type { Declaration } from '../../sdk/model.js';
import { type Lambda, type Place, SPREAD } from '../program/expression.js';
import type { Heap } from './heap.js';
import { pathsIn, sitesAlong } from './options.js';
import type { TrackedSite } from './tracked-sites.js';
import { type AbstractObject, flatten, gather, isLiteral, NOTHING, NOWHERE, type Slot, type Values } from './values.js';

export class Transformations {
  readonly #functions = new Set<Lambda>();
  // One `{ props, opts }` is given to every transformation, and collects what they do with it.
  readonly #props: AbstractObject = { kind: 'object', at: NOWHERE, role: 'class', slots: [], keepsReads: true };
  readonly #opts: AbstractObject = { kind: 'object', at: NOWHERE, role: 'class', slots: [] };
  readonly #argument: AbstractObject = { kind: 'object', at: NOWHERE, role: 'class', slots: [] };

  constructor(private readonly heap: Heap) {
    heap.fill(this.#argument, this.#props, { at: NOWHERE, key: 'props' }, [this.#props]);
    heap.fill(this.#argument, this.#opts, { at: NOWHERE, key: 'opts' }, [this.#opts]);
  }

  add(functions: Values): void {
    for (const value of functions) {
      if (value.kind !== 'lambda' || !value.parameters[0]) continue;
      this.#functions.add(value);
      this.heap.assign(value.parameters[0].target, [this.#argument]);
    }
  }

  /** Adds those that an object lists, as a resource's options do. */
  findIn({ slots }: AbstractObject): void {
    for (const { key, values } of slots) {
      if (key === 'transformations' || key === 'transforms') this.add(gather(slotsOf(values), ({ values }) => values));
    }
  }

  /** Notes the properties that the transformations read, set or return. */
  check(resourcesInSight: () => Declaration[]): void {
    if (this.#functions.size === 0) return;
    const { heap } = this;
    const results = gather([...this.#functions], ({ result }) => heap.variable(result) ?? NOTHING);
    // Python's result class takes them by position too.
    const returned = (...keys: string[]) => slotsOf(gather(keys, (key) => heap.member(results, key, NOWHERE)));
    const props = [...flatten(this.#props), ...returned('props', '0')];
    // A computed list of paths is left out: it is nearly always the resource's own list, which was checked there.
    const paths = pathsIn([...flatten(this.#opts), ...returned('opts', '1')]).filter(({ steps }) => steps);
    const note = (sites: TrackedSite[], at: Place) => heap.use.recorder.note(sites, at, 'possible');

    for (const resource of resourcesInSight()) {
      for (const path of paths) note(sitesAlong(resource, path, heap.use), path.at);
      for (const { at, key } of props) {
        if (key === SPREAD) continue;
        note(sitesAlong(resource, { side: 'input', steps: key === null ? null : [key] }, heap.use, true), at);
      }
    }
  }
}

function slotsOf(values: Values): Slot[] {
  return values.filter(isLiteral).flatMap((object) => flatten(object));
}
