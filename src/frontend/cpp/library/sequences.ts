// std::vector and the containers like it. An iterator is a pointer into the container's storage.

import { HalideObject } from "../../../halide/value.ts";
import { allocateElements } from "../../../ir/array.ts";
import { bytesOf } from "../../../ir/type.ts";
import { construct, defaultValue, groupItems } from "../evaluate/construct.ts";
import { convert, copyValue, typeOf } from "../evaluate/convert.ts";
import { fail, type Site } from "../evaluate/machine.ts";
import { elementsOf } from "../evaluate/members.ts";
import {
  type GrowableStorage,
  NumberStorage,
  Pointer,
  Sequence,
  type Storage,
  storageOf,
} from "../evaluate/memory.ts";
import { type Arguments, bindMethod, type Method, methodTable } from "../evaluate/native.ts";
import { isArithmetic, makeSize } from "../evaluate/numbers.ts";
import { conversionCost } from "../evaluate/ranking.ts";
import type { Entity } from "../evaluate/scope.ts";
import {
  AUTO,
  type LibraryClass,
  type LibraryType,
  NUMBER_TYPES,
  pointerTo,
  type Type,
  typeArgument,
} from "../evaluate/types.ts";
import { Braces, load, type Operand, type Place, type Value } from "../evaluate/values.ts";
import { classEntry, type Entries, findIn, typeEntry } from "./entries.ts";
import { raise } from "./exceptions.ts";

/** What an algorithm spends on each element of a range. */
const PLACE_STEPS = 20;

export class Container extends Sequence {
  constructor(
    readonly type: LibraryType,
    public storage: GrowableStorage,
    readonly methods: ReadonlyMap<string, Method<Container>>,
  ) {
    super();
  }

  override copy(copyPart: (part: Value) => Value, site: Site): Container {
    const { length, element } = this.storage;
    const isWide = element.kind === "number" && bytesOf(element.scalar) === 8;
    site.machine.budget.allocate(site.span, length, isWide ? 2 * length : length);
    return this.withStorage(this.storage.copy(copyPart));
  }

  protected withStorage(storage: GrowableStorage): Container {
    return new Container(this.type, storage, this.methods);
  }

  override member(name: string): Operand {
    return bindMethod(this.methods, this, name);
  }

  override memberNames(): Iterable<string> {
    return this.methods.keys();
  }

  /** Removes and adds elements at a position, and returns an iterator to it. */
  splice(start: number, removed: number, added: readonly Value[], site: Site): Pointer {
    const { length } = this.storage;
    if (start < 0 || removed < 0 || start + removed > length) {
      fail(site, "out-of-bounds", `This position lies outside the container's ${length} elements.`);
    }
    site.machine.budget.allocate(
      site.span,
      length - removed + added.length,
      4 * added.length + ((length - start) >> 2),
    );
    this.storage.splice(start, removed, added);
    return new Pointer(this.storage, start);
  }

  /** The position of an iterator that is an argument. */
  positionAt(args: Arguments, index: number): number {
    return new Pointer(this.storage, 0).distanceTo(args.pointer(index), args.site);
  }
}

/** The elements between the two iterators at an index of the arguments. */
export function rangeAt(args: Arguments, index: number): Place[] {
  const first = args.pointer(index);
  return placesFrom(first, first.distanceTo(args.pointer(index + 1), args.site), args.site);
}

export function placesFrom(first: Pointer, length: number, site: Site): Place[] {
  if (length < 0) {
    fail(site, "out-of-bounds", "This range ends before it begins.");
  }
  site.machine.budget.allocate(site.span, length, length * PLACE_STEPS);
  return Array.from({ length }, (_, offset) => first.at(offset, site));
}

function repeated(count: number, make: () => Value): Value[] {
  return Array.from({ length: count }, make);
}

/** The values that the arguments from an index on describe: a list, a range, or copies of one. */
function valuesAt(args: Arguments, index: number, element: Type): Value[] {
  const { site } = args;
  const first = args.value(index);
  const hasSecond = args.count > index + 1;
  if (hasSecond && !isArithmetic(first) && !(first instanceof HalideObject)) {
    return rangeAt(args, index).map((place) => convert(place, element, site));
  }
  if (first instanceof Braces || first instanceof Sequence) {
    return Array.from(elementsOf(first, site), (item) => convert(item, element, site));
  }
  const count = args.size(index);
  const model = hasSecond ? args.as(index + 1, element) : undefined;
  return repeated(count, () =>
    model === undefined ? defaultValue(element, site) : copyValue(model, site),
  );
}

/** The methods that give iterators, for anything whose elements lie in a storage. */
export function iteratorMethods<T>(storageIn: (self: T) => Storage): Record<string, Method<T>> {
  const at =
    (isEnd: boolean, direction: number): Method<T> =>
    (self) => {
      const storage = storageIn(self);
      const position = (isEnd === direction > 0 ? storage.length : 0) - Number(direction < 0);
      return new Pointer(storage, position, pointerTo(storage.element), direction);
    };
  const [begin, end, rbegin, rend] = [at(false, 1), at(true, 1), at(false, -1), at(true, -1)];
  return {
    begin,
    end,
    rbegin,
    rend,
    cbegin: begin,
    cend: end,
    crbegin: rbegin,
    crend: rend,
    size: (self) => makeSize(storageIn(self).length),
    empty: (self) => storageIn(self).length === 0,
  };
}

export function accessMethods<T>(storageIn: (self: T) => Storage): Record<string, Method<T>> {
  return {
    ...iteratorMethods(storageIn),
    front: (self, { site }) => storageIn(self).at(0, site),
    back: (self, { site }) => storageIn(self).at(storageIn(self).length - 1, site),
    at(self, args) {
      const [storage, index] = [storageIn(self), args.number(0)];
      return index >= 0 && index < storage.length
        ? storage.at(index, args.site)
        : raise(
            "out_of_range",
            `the index ${index} lies outside these ${storage.length} elements`,
            args.site,
          );
    },
  };
}

function discarding(method: Method<Container>): Method<Container> {
  return (self, args) => {
    method(self, args);
    return undefined;
  };
}

export const CHANGING_METHODS: Record<string, Method<Container>> = {
  clear: discarding((self, { site }) => self.splice(0, self.storage.length, [], site)),
  swap(self, args) {
    const other = args.value(0);
    const partner = other instanceof Container ? other : args.reject(0, "a container");
    [self.storage, partner.storage] = [partner.storage, self.storage];
    return undefined;
  },
  erase(self, args) {
    const start = self.positionAt(args, 0);
    return self.splice(start, args.count > 1 ? self.positionAt(args, 1) - start : 1, [], args.site);
  },
  reserve: discarding((_, args) => args.number(0)),
};

const ARRAY_METHODS: Record<string, Method<Container>> = {
  ...accessMethods((self: Container) => self.storage),
  data: (self) => new Pointer(self.storage, 0),
};

function emplaced({ storage }: Container, args: Arguments, start: number): Value {
  return storage.element.kind === "auto"
    ? args.as(start)
    : construct(storage.element, args.rest(start), args.site);
}

const pushBack = discarding((self, args) =>
  self.splice(self.storage.length, 0, [args.as(0, self.storage.element)], args.site),
);
const popBack = discarding((self, { site }) => self.splice(self.storage.length - 1, 1, [], site));
const popFront = discarding((self, { site }) => self.splice(0, 1, [], site));

const VECTOR_METHODS: Record<string, Method<Container>> = {
  ...ARRAY_METHODS,
  ...CHANGING_METHODS,
  push_back: pushBack,
  pop_back: popBack,
  emplace_back: (self, args) =>
    self
      .splice(self.storage.length, 0, [emplaced(self, args, 0)], args.site)
      .dereference(args.site),
  emplace: (self, args) =>
    self.splice(self.positionAt(args, 0), 0, [emplaced(self, args, 1)], args.site),
  insert(self, args) {
    const { element } = self.storage;
    const isList =
      args.value(1) instanceof Braces &&
      (element.kind === "number" || element.kind === "halide" || element.kind === "string");
    const added = args.count > 2 || isList ? valuesAt(args, 1, element) : [args.as(1, element)];
    return self.splice(self.positionAt(args, 0), 0, added, args.site);
  },
  assign: discarding((self, args) =>
    self.splice(0, self.storage.length, valuesAt(args, 0, self.storage.element), args.site),
  ),
  resize: discarding((self, args) => {
    const { length, element } = self.storage;
    const size = args.size(0);
    const model = args.count > 1 ? args.as(1, element) : undefined;
    const added = repeated(Math.max(0, size - length), () =>
      model === undefined ? defaultValue(element, args.site) : copyValue(model, args.site),
    );
    return self.splice(Math.min(size, length), Math.max(0, length - size), added, args.site);
  }),
  capacity: (self) => makeSize(self.storage.length),
  shrink_to_fit: () => undefined,
};

export function containerMember(element: Type, name: string): Entity | undefined {
  const iterator = typeEntry(pointerTo(element));
  const members = {
    value_type: typeEntry(element),
    size_type: typeEntry(NUMBER_TYPES.u64),
    iterator,
    const_iterator: iterator,
    reverse_iterator: iterator,
  };
  return findIn(members, name);
}

export function acceptsElements(value: Value, element: Type, site: Site): boolean {
  const isList = value instanceof Braces || value instanceof Container;
  return (
    isList &&
    [...value.elements()].every((item) => conversionCost(item, element, site) !== undefined)
  );
}

function storageFrom(type: LibraryType, args: Arguments): GrowableStorage {
  const { site } = args;
  const declared = typeArgument(type, 0);
  const isDeduced = declared.kind === "auto" && args.isBraced && args.count > 0;
  const element = isDeduced ? typeOf(args.value(0), site) : declared;
  if (args.isBraced || args.count === 0) {
    const first = load(args.operands[0]);
    const hasExtraBraces =
      args.count === 1 &&
      first instanceof Braces &&
      conversionCost(first, element, site) === undefined;
    const items = args.rest();
    return storageOf(
      element,
      (hasExtraBraces ? first.items : items).map((item) => convert(item, element, site)),
    );
  }
  // Large vectors of zeros are common, and need no value for each element.
  if (element.kind === "number" && args.count === 1 && isArithmetic(args.value(0))) {
    return new NumberStorage(element.scalar, allocateElements(element.scalar, args.size(0)));
  }
  const values = valuesAt(args, 0, element);
  site.machine.budget.step(site.span, 4 * values.length);
  return storageOf(element, values);
}

function sequenceClass(name: string, methods: Record<string, Method<Container>>): LibraryClass {
  const table = methodTable(methods);
  return {
    name,
    construct(type, args) {
      const storage = storageFrom(type, args);
      return new Container({ ...type, args: [storage.element] }, storage, table);
    },
    accepts: (type, value, site) => acceptsElements(value, typeArgument(type, 0), site),
    staticMember: (type, member) => containerMember(typeArgument(type, 0), member),
  };
}

export const VECTOR = sequenceClass("std::vector", VECTOR_METHODS);

const FIXED_METHODS = methodTable<Container>({
  ...ARRAY_METHODS,
  fill(self, args) {
    const { length, element } = self.storage;
    args.site.machine.budget.step(args.site.span, 4 * length);
    const model = args.as(0, element);
    for (const place of self.elements()) {
      place.set(copyValue(model, args.site));
    }
    return undefined;
  },
});

const ARRAY: LibraryClass = {
  name: "std::array",
  construct(type, args) {
    const { site } = args;
    const [, size] = type.args;
    const given = args.rest();
    const first = load(given[0]);
    const element = type.args.length === 0 ? typeOf(first, site) : typeArgument(type, 0);
    const length = size?.kind === "constant" ? size.integer : given.length;
    const isWrapped =
      given.length === 1 &&
      (first instanceof Braces || first instanceof Container) &&
      (length > 1 || !args.isBraced || conversionCost(first, element, site) === undefined);
    const items = groupItems(element, isWrapped ? [...first.elements()] : given);
    if (items.length > length) {
      fail(
        site,
        "wrong-arguments",
        `${items.length} values do not fit into an array of ${length}.`,
      );
    }
    site.machine.budget.allocate(site.span, length);
    const values = Array.from({ length }, (_, index) =>
      index < items.length ? convert(items[index], element, site) : defaultValue(element, site),
    );
    return new Container(
      { ...type, args: [element, { kind: "constant", value: makeSize(length), integer: length }] },
      storageOf(element, values),
      FIXED_METHODS,
    );
  },
  accepts: (_, value) =>
    value instanceof Braces || (value instanceof Container && value.storage.element === AUTO),
  staticMember: (type, member) => containerMember(typeArgument(type, 0), member),
};

const DEQUE_METHODS: Record<string, Method<Container>> = {
  ...VECTOR_METHODS,
  push_front: discarding((self, args) =>
    self.splice(0, 0, [args.as(0, self.storage.element)], args.site),
  ),
  pop_front: popFront,
};

const top: Method<Container> = ({ storage }, { site }) => storage.at(storage.length - 1, site);

export const SEQUENCES: Entries = {
  vector: classEntry(VECTOR),
  array: classEntry(ARRAY),
  initializer_list: classEntry(sequenceClass("std::initializer_list", ARRAY_METHODS)),
  deque: classEntry(sequenceClass("std::deque", DEQUE_METHODS)),
  queue: classEntry(
    sequenceClass("std::queue", { ...ARRAY_METHODS, push: pushBack, pop: popFront }),
  ),
  stack: classEntry(
    sequenceClass("std::stack", { ...ARRAY_METHODS, push: pushBack, pop: popBack, top }),
  ),
};
