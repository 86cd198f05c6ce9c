// A YAML file's nodes with their lines, and with aliases and merge keys resolved.
import { isAlias, isMap, isNode, isScalar, isSeq, type Node, parseDocument, type Scalar, visit } from 'yaml';
import { remember } from '../../../support/collections.js';
import { type Place, placesIn } from '../expression.js';

/** An entry of a map, or an item of a list under its position. */
export interface Field {
  at: Place;
  key: string;
  value: unknown;
}

/** A scalar as it is written, which may take several lines. */
export interface WrittenText {
  text: string;
  at(index: number): Place;
}

export class YamlFile {
  readonly root: unknown;
  readonly problem: string | undefined;
  readonly #placeAt: (offset: number) => Place;
  readonly #aliased = new Map<unknown, Node | undefined>();
  readonly #fields = new Map<unknown, Field[]>();

  constructor(
    file: string,
    private readonly text: string,
  ) {
    const document = parseDocument(text, { uniqueKeys: false, prettyErrors: false });
    this.#placeAt = placesIn(file, text);
    this.root = document.contents;
    const anchors = new Map<string, Node>();
    let faultAt = document.errors[0]?.pos[0];
    visit(document, {
      Node: (_, node) => {
        if (isAlias(node)) this.#aliased.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node);
        if (isAlias(node) && !anchors.has(node.source)) faultAt ??= node.range?.[0];
      },
    });
    this.problem = faultAt === undefined ? undefined : `Does not parse at line ${this.#placeAt(faultAt).line}`;
  }

  /** None for anything but a map. A key of the map itself wins over one that `<<` merges in. */
  fieldsOf(node: unknown): Field[] {
    if (!isMap(node)) return [];
    return remember(this.#fields, node, () => {
      // A map that merges itself adds nothing.
      this.#fields.set(node, []);
      const written = node.items.map(({ key, value }) => this.#field(key, String(key), value));
      const merged = written
        .filter(({ key }) => key === '<<')
        .flatMap(({ value }) => (isSeq(value) ? this.itemsOf(value).map((item) => item.value) : [value]))
        .flatMap((map) => this.fieldsOf(map));
      const fields = [...merged.reverse(), ...written.filter(({ key }) => key !== '<<')];
      return [...new Map(fields.map((field) => [field.key, field])).values()];
    });
  }

  itemsOf(node: unknown): Field[] {
    return isSeq(node) ? node.items.map((item, position) => this.#field(item, String(position), item)) : [];
  }

  /** Pulumi reads its own keywords in any case: `Resources`, `Type`. */
  field(node: unknown, keyword: string): Field | undefined {
    return this.fieldsOf(node).find(({ key }) => key.toLowerCase() === keyword);
  }

  textOf(field: Field | undefined): string | undefined {
    const value = this.constantOf(field?.value);
    return typeof value === 'string' ? value : undefined;
  }

  constantOf(node: unknown): string | number | boolean | null {
    const value = isScalar(node) ? node.value : null;
    return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? value : null;
  }

  sourceOf({ range }: Scalar): WrittenText {
    const [start = 0, end = 0] = range ?? [];
    return { text: this.text.slice(start, end), at: (index) => this.#placeAt(start + index) };
  }

  #field(place: unknown, key: string, value: unknown): Field {
    const at = this.#placeAt((isNode(place) && place.range?.[0]) || 0);
    return { at, key, value: isAlias(value) ? this.#aliased.get(value) : value };
  }
}
