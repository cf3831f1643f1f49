// Unions of numbers and of arrays of numbers. The members are views of one block of bytes, so reading
// one after writing another gives what GCC gives.

import { ARRAY_CLASSES } from "../../../ir/array.ts";
import { bytesOf } from "../../../ir/type.ts";
import { arrayOver, leafOf } from "./construct.ts";
import { convert } from "./convert.ts";
import { fieldType } from "./instances.ts";
import { fail, type Site } from "./machine.ts";
import { CArray, Element, NumberStorage } from "./memory.ts";
import { isArithmetic } from "./numbers.ts";
import { Braces, type Instance, load, type Place, type Value, Variable } from "./values.ts";

/** Gives the members their places, in new memory that is zero. */
export function layOutUnion(union: Instance, site: Site): Uint8Array {
  const members = union.type.fields.map((field) => {
    const type = fieldType(field);
    const { leaf, count } = leafOf(type);
    if (leaf.kind !== "number" || field.initializer || union.type.constructors.length > 0) {
      fail(
        field.scope.site(field.span),
        "unsupported",
        "A union may hold only numbers and arrays of numbers, with no initialiser or constructor.",
      );
    }
    return { field, type, scalar: leaf.scalar, count };
  });
  const size = Math.max(0, ...members.map(({ scalar, count }) => bytesOf(scalar) * count));
  site.machine.budget.allocate(site.span, size);
  const bytes = new Uint8Array(size);
  for (const { field, type, scalar, count } of members) {
    const elements = new ARRAY_CLASSES[scalar](bytes.buffer, 0, count);
    union.fields.set(
      field,
      type.kind === "array"
        ? new Variable(type, arrayOver(type, scalar, elements, site))
        : new Element(new NumberStorage(scalar, elements), 0),
    );
  }
  union.bytes = bytes;
  return bytes;
}

/** An array keeps its memory, and takes the value's elements. */
function store(member: Place, value: Value): void {
  const array = member.get();
  if (!(array instanceof CArray && value instanceof CArray)) {
    member.set(value);
    return;
  }
  for (const [index, element] of [...array.elements()].entries()) {
    store(element, value.storage.get(index));
  }
}

/** The braces give the first member its value, or the member that they name. */
export function initializeUnion(union: Instance, { items, designators }: Braces, site: Site): void {
  layOutUnion(union, site);
  if (items.length === 0) {
    return;
  }
  const [name] = designators;
  const [, member] = [...union.fields].find(([field]) => (name ?? field.name) === field.name) ?? [];
  const takesAll = member?.type.kind === "array" && isArithmetic(load(items[0]));
  if (member === undefined || (items.length > 1 && !takesAll)) {
    fail(site, "wrong-arguments", `${union.type.name} takes a value for one of its members.`);
  }
  store(member, convert(takesAll ? new Braces(items) : items[0], member.type, site));
}
