// std::map and std::set, as sorted sequences. The unordered ones are the same, in sorted order.

import { construct, defaultValue } from "../evaluate/construct.ts";
import { convert, isTrue } from "../evaluate/convert.ts";
import { callValue } from "../evaluate/functions.ts";
import type { Site } from "../evaluate/machine.ts";
import { elementsOf } from "../evaluate/members.ts";
import { type GrowableStorage, Pointer, ValueStorage } from "../evaluate/memory.ts";
import { type Arguments, type Method, methodTable } from "../evaluate/native.ts";
import { makeSize } from "../evaluate/numbers.ts";
import { isLess } from "../evaluate/operators.ts";
import { conversionCost } from "../evaluate/ranking.ts";
import { type LibraryClass, type LibraryType, type Type, typeArgument } from "../evaluate/types.ts";
import { Braces, load, type Operand, type Value } from "../evaluate/values.ts";
import { classEntry, type Entries, findIn, libraryType, typeEntry } from "./entries.ts";
import { raise } from "./exceptions.ts";
import {
  acceptsElements,
  CHANGING_METHODS,
  Container,
  containerMember,
  iteratorMethods,
  rangeAt,
} from "./sequences.ts";
import { makeTuple, PAIR, TupleValue } from "./tuples.ts";

/** What looking at one key costs. */
const PROBE_STEPS = 10;

class Sorted extends Container {
  constructor(
    type: LibraryType,
    storage: GrowableStorage,
    readonly isMap: boolean,
    /** The comparison that the type names, if any. */
    readonly order: Value,
  ) {
    super(type, storage, isMap ? MAP_METHODS : SET_METHODS);
  }

  protected override withStorage(storage: GrowableStorage): Container {
    return new Sorted(this.type, storage, this.isMap, this.order);
  }

  override splice(start: number, removed: number, added: readonly Value[], site: Site): Pointer {
    super.splice(start, removed, added, site);
    return new KeyIterator(this, start, site);
  }

  partOf(entry: Value, index: number): Operand {
    return this.isMap && entry instanceof TupleValue ? entry.places[index] : entry;
  }

  #precedes(a: Operand, b: Operand, site: Site): boolean {
    return this.order === undefined
      ? isLess(a, b, site)
      : isTrue(callValue(this.order, [a, b], site), site);
  }

  /** Where a key is, or would go. */
  search(given: Operand, site: Site): { position: number; isFound: boolean } {
    const key = convert(given, typeArgument(this.type, 0), site);
    const keyAt = (position: number): Operand => this.partOf(this.storage.get(position), 0);
    let [low, high] = [0, this.storage.length];
    while (low < high) {
      site.machine.budget.step(site.span, PROBE_STEPS);
      const middle = (low + high) >> 1;
      [low, high] = this.#precedes(keyAt(middle), key, site) ? [middle + 1, high] : [low, middle];
    }
    return {
      position: low,
      isFound: low < this.storage.length && !this.#precedes(key, keyAt(low), site),
    };
  }

  insert(entry: Value, site: Site): TupleValue {
    const { position, isFound } = this.search(this.partOf(entry, 0), site);
    const iterator = this.splice(position, 0, isFound ? [] : [entry], site);
    return makeTuple(libraryType(PAIR), [iterator, !isFound], site);
  }

  insertAll(entries: Iterable<Operand>, site: Site): undefined {
    for (const entry of entries) {
      this.insert(convert(entry, this.storage.element, site), site);
    }
    return undefined;
  }

  override index(key: Operand, site: Site): Operand {
    const { position, isFound } = this.search(key, site);
    if (!isFound) {
      const entry = construct(
        this.storage.element,
        [key, defaultValue(typeArgument(this.type, 1), site)],
        site,
      );
      this.splice(position, 0, [entry], site);
    }
    return this.partOf(this.storage.get(position), 1);
  }
}

/** It holds on to its key, and so stays with its entry while others come and go. */
class KeyIterator extends Pointer {
  /** Undefined at the end. */
  readonly #key: Value;
  #lastPosition: number;

  constructor(
    private readonly owner: Sorted,
    position: number,
    private readonly site: Site,
  ) {
    const { storage } = owner;
    super(storage, position);
    this.#lastPosition = position;
    this.#key =
      position < storage.length ? load(owner.partOf(storage.get(position), 0)) : undefined;
  }

  override get position(): number {
    const { owner, site } = this;
    const { storage } = owner;
    site.machine.budget.step(site.span, PROBE_STEPS);
    if (this.#key === undefined) {
      return storage.length;
    }
    const last = this.#lastPosition;
    if (last >= storage.length || load(owner.partOf(storage.get(last), 0)) !== this.#key) {
      this.#lastPosition = owner.search(this.#key, site).position;
    }
    return this.#lastPosition;
  }

  override advanced(count: number): Pointer {
    const position = this.position + count;
    return position < 0 ? super.advanced(count) : new KeyIterator(this.owner, position, this.site);
  }
}

function sortedMethod(method: Method<Sorted>): Method<Container> {
  return (self, args) => method(self as Sorted, args);
}

function searching(
  answer: (self: Sorted, position: number, isFound: boolean, args: Arguments) => Operand,
): Method<Container> {
  return sortedMethod((self, args) => {
    const { position, isFound } = self.search(args.operand(0), args.site);
    return answer(self, position, isFound, args);
  });
}

function locating(
  choose: (self: Sorted, position: number, isFound: boolean) => number,
): Method<Container> {
  return searching(
    (self, position, isFound, { site }) =>
      new KeyIterator(self, choose(self, position, isFound), site),
  );
}

const begin = sortedMethod((self, { site }) => new KeyIterator(self, 0, site));
const end = sortedMethod((self, { site }) => new KeyIterator(self, self.storage.length, site));

const eraseKey = searching((self, position, isFound, { site }) => {
  self.splice(position, Number(isFound), [], site);
  return makeSize(Number(isFound));
});

const COMMON_METHODS: Record<string, Method<Container>> = {
  ...iteratorMethods((self: Container) => self.storage),
  ...CHANGING_METHODS,
  count: searching((_self, _position, isFound) => makeSize(Number(isFound))),
  contains: searching((_self, _position, isFound) => isFound),
  begin,
  cbegin: begin,
  end,
  cend: end,
  find: locating((self, position, isFound) => (isFound ? position : self.storage.length)),
  lower_bound: locating((_self, position) => position),
  upper_bound: locating((_self, position, isFound) => position + Number(isFound)),
  erase: (self, args) =>
    (args.value(0) instanceof Pointer ? CHANGING_METHODS.erase : eraseKey)?.(self, args),
  emplace: sortedMethod((self, args) =>
    self.insert(construct(self.storage.element, args.rest(), args.site), args.site),
  ),
  insert: sortedMethod((self, args) => {
    const { element } = self.storage;
    const first = args.value(0);
    if (args.count > 1) {
      return self.insertAll(rangeAt(args, 0), args.site);
    }
    const isList =
      first instanceof Braces && conversionCost(first, element, args.site) === undefined;
    return isList
      ? self.insertAll(first.items, args.site)
      : self.insert(args.as(0, element), args.site);
  }),
};

const SET_METHODS = methodTable(COMMON_METHODS);

const MAP_METHODS = methodTable({
  ...COMMON_METHODS,
  at: searching((self, position, isFound, { site }) =>
    isFound
      ? self.partOf(self.storage.get(position), 1)
      : raise("out_of_range", "the map has no such key", site),
  ),
});

function sortedClass(name: string, isMap: boolean, isOrdered: boolean): LibraryClass {
  const entryType = (type: LibraryType): Type =>
    isMap ? libraryType(PAIR, typeArgument(type, 0), typeArgument(type, 1)) : typeArgument(type, 0);
  return {
    name,
    construct(type, args) {
      const { site } = args;
      const orderType = typeArgument(type, isMap ? 2 : 1);
      const order =
        isOrdered && orderType.kind !== "auto" ? defaultValue(orderType, site) : undefined;
      const sorted = new Sorted(type, new ValueStorage(entryType(type), []), isMap, order);
      const isListed = args.isBraced || args.count === 0;
      sorted.insertAll(
        isListed
          ? args.rest()
          : args.count === 1
            ? elementsOf(args.operand(0), site)
            : rangeAt(args, 0),
        site,
      );
      return sorted;
    },
    accepts: (type, value, site) => acceptsElements(value, entryType(type), site),
    staticMember: (type, member) =>
      findIn(
        {
          key_type: typeEntry(typeArgument(type, 0)),
          mapped_type: typeEntry(typeArgument(type, 1)),
        },
        member,
      ) ?? containerMember(entryType(type), member),
  };
}

export const MAP = sortedClass("std::map", true, true);

export const MAPS: Entries = {
  map: classEntry(MAP),
  set: classEntry(sortedClass("std::set", false, true)),
  unordered_map: classEntry(sortedClass("std::unordered_map", true, false)),
  unordered_set: classEntry(sortedClass("std::unordered_set", false, false)),
};
