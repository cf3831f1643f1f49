// Looping over values, and indexing them.

import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { fromHalide, halideItem, setHalideItem } from "../bridge.ts";
import { type ExceptionName, PythonError, raise, wrongType } from "./errors.ts";
import { toCount } from "./operators.ts";
import { PySlice } from "./sequences.ts";
import { charactersOf } from "./text.ts";
import { isHalide, PyObject, type PyValue, type Site, typeNameOf } from "./values.ts";

/** What a built-in function spends on each element that it looks at. */
const ELEMENT_STEPS = 5;

/** Values that are made as they are asked for, and can be taken once. */
export class PyIterator extends PyObject {
  readonly typeName = "iterator";
  readonly #source: Iterator<PyValue>;

  constructor(source: Iterable<PyValue>) {
    super();
    this.#source = source[Symbol.iterator]();
  }

  next(): PyValue | undefined {
    const step = this.#source.next();
    return step.done ? undefined : step.value;
  }

  /** Leaving a loop early does not close the iterator, as it would in JavaScript. */
  override *iterate(): Iterable<PyValue> {
    for (let value = this.next(); value !== undefined; value = this.next()) {
      yield value;
    }
  }
}

/** Lazily gives what `change` makes of each element, and leaves out undefined. */
export function lazily<T>(
  source: Iterable<T>,
  change: (item: T) => PyValue | undefined,
): PyIterator {
  function* generate(): Generator<PyValue> {
    for (const item of source) {
      const value = change(item);
      if (value !== undefined) {
        yield value;
      }
    }
  }
  return new PyIterator(generate());
}

export function iterate(value: PyValue, site: Site): Iterable<PyValue> {
  if (typeof value === "string") {
    return value;
  }
  if (value instanceof PyObject && value.iterate !== undefined) {
    return value.iterate(site);
  }
  const elements = isHalide(value) ? site.runtime.halide.elementsOf(value, site.span) : undefined;
  return (
    elements?.map((element) => fromHalide(element, site)) ??
    wrongType(site, "Something with elements", value)
  );
}

/** Charges the budget for each element. */
export function* metered(value: PyValue, site: Site): Generator<PyValue> {
  for (const item of iterate(value, site)) {
    site.runtime.budget.step(site.span, ELEMENT_STEPS);
    yield item;
  }
}

export function toArray(value: PyValue, site: Site): PyValue[] {
  const elements = iterate(value, site);
  if (Array.isArray(elements)) {
    site.runtime.budget.step(site.span, elements.length * ELEMENT_STEPS);
    return elements.slice();
  }
  const items: PyValue[] = [];
  for (const item of elements) {
    site.runtime.budget.allocate(site.span, items.push(item), OBJECT_STEPS);
  }
  return items;
}

/** Asks for elements 0, 1, 2 and so on, until the given exception ends it. */
export function* iterateByIndex(
  get: (index: bigint) => PyValue,
  end: ExceptionName,
): Generator<PyValue> {
  for (let index = 0n; ; index++) {
    try {
      yield get(index);
    } catch (error) {
      const exception = error instanceof PythonError ? error.exception : undefined;
      if (exception === end || (typeof exception === "object" && exception.class.name === end)) {
        return;
      }
      throw error;
    }
  }
}

export function sizeOf(value: PyValue, site: Site): number {
  if (value instanceof PyObject && value.size !== undefined) {
    return value.size(site);
  }
  if (typeof value === "string") {
    return charactersOf(value, site).length;
  }
  return isHalide(value)
    ? [...iterate(value, site)].length
    : wrongType(site, "Something with a length", value);
}

/** The position that an index means, counting from the end if it is negative. */
export function toPosition(index: PyValue, length: number, site: Site): number {
  const given = toCount(index, site);
  if (given >= length || given < -length) {
    raise(site, "IndexError", `The index ${given} is out of range for a length of ${length}.`);
  }
  return given < 0 ? given + length : given;
}

export function getItem(object: PyValue, index: PyValue, site: Site): PyValue {
  if (object instanceof PyObject && object.item !== undefined) {
    return object.item(index, site);
  }
  if (typeof object === "string") {
    const characters = charactersOf(object, site);
    const positions =
      index instanceof PySlice
        ? index.positions(characters.length, site)
        : [toPosition(index, characters.length, site)];
    return positions.map((position) => characters[position]).join("");
  }
  return isHalide(object)
    ? halideItem(object, index, site)
    : wrongType(site, "Something that can be indexed", object);
}

export function setItem(object: PyValue, index: PyValue, value: PyValue, site: Site): void {
  if (object instanceof PyObject && object.setItem !== undefined) {
    object.setItem(index, value, site);
  } else if (isHalide(object)) {
    setHalideItem(object, index, value, site);
  } else {
    raise(site, "TypeError", `The elements of a ${typeNameOf(object)} cannot be assigned to.`);
  }
}
