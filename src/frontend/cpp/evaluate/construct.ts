// Makes a value of a type from a constructor's arguments, from braces, or by an explicit cast.

import { HalideObject } from "../../../halide/value.ts";
import { ARRAY_CLASSES, allocateElements, type Elements } from "../../../ir/array.ts";
import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { bytesOf, type ScalarType } from "../../../ir/type.ts";
import { callHalide } from "./bridge.ts";
import { bind, convert, copyValue, refuseConversion, toArithmetic } from "./convert.ts";
import { constructInstance, derivesFrom } from "./instances.ts";
import { fail, type Site } from "./machine.ts";
import {
  CArray,
  NumberStorage,
  Pointer,
  PunnedStorage,
  StringStorage,
  ValueStorage,
} from "./memory.ts";
import { Arguments } from "./native.ts";
import { castNumber, isArithmetic } from "./numbers.ts";
import {
  type ArrayType,
  describeType,
  isSameType,
  type PointerType,
  type Type,
  withoutReference,
} from "./types.ts";
import {
  BaseView,
  Braces,
  Compound,
  EnumValue,
  Instance,
  load,
  type Operand,
  placeOf,
  type Value,
} from "./values.ts";

/** `T(args)`, or `T{args}` if the arguments are Braces. */
export function construct(type: Type, given: readonly Operand[] | Braces, site: Site): Value {
  const isBraced = given instanceof Braces;
  const args = isBraced ? given.items : given;
  const first = load(args[0]);
  site.machine.budget.step(site.span, type.kind === "number" ? 2 : 2 * OBJECT_STEPS);
  switch (type.kind) {
    case "reference":
      return construct(type.to, given, site);
    case "halide":
      return load(callHalide(type.class, args, site));
    case "class":
      return constructInstance(type, given, site);
    case "array":
      return makeArray(type, isBraced ? given : new Braces(args), site);
    case "library": {
      site.machine.budget.step(site.span, 3 * OBJECT_STEPS);
      if (args.length === 1 && first instanceof Compound && isSameType(first.type, type, site)) {
        return copyValue(first, site);
      }
      const list = new Arguments(type.class.name, args, site, [], isBraced);
      return list.finish(type.class.construct(type, list));
    }
    case "string": {
      const list = new Arguments("std::string", args, site, [], isBraced);
      return load(list.finish(site.machine.library.constructString(undefined, list)));
    }
    default:
      if (args.length > 1) {
        fail(
          site,
          "wrong-arguments",
          `${describeType(type, site)} is made from one value, not ${args.length}.`,
        );
      }
      return args.length === 0 ? zeroOf(type, site) : load(cast(args[0], type, site));
  }
}

/** What `T()` gives. A variable with no initialiser gets it too. */
export function defaultValue(type: Type, site: Site): Value {
  return construct(type, [], site);
}

function zeroOf(type: Type, site: Site): Value {
  switch (type.kind) {
    case "number":
    case "enum":
      return convert(0, type, site);
    case "pointer":
    case "callable":
      return null;
    case "void":
      return undefined;
    default:
      return fail(
        site,
        "type-mismatch",
        `A variable of type ${describeType(type, site)} needs a value.`,
      );
  }
}

export function leafOf(type: Type): { leaf: Type; count: number } {
  if (type.kind !== "array") {
    return { leaf: type, count: 1 };
  }
  const { leaf, count } = leafOf(type.element);
  return { leaf, count: count * (type.length ?? 0) };
}

/** An array of numbers lies in one block of memory, however many dimensions it has. */
export function arrayOver(
  type: ArrayType,
  scalar: ScalarType,
  memory: Elements,
  site: Site,
): CArray {
  const { element, length = 0 } = type;
  if (element.kind !== "array") {
    return new CArray(type, new NumberStorage(scalar, memory, length, true));
  }
  site.machine.budget.step(site.span, 2 * OBJECT_STEPS * length);
  const stride = leafOf(element).count;
  const rows = Array.from({ length }, (_, row) =>
    arrayOver(element, scalar, memory.subarray(row * stride), site),
  );
  return new CArray(type, new ValueStorage(element, rows));
}

/** Puts back the inner braces that `int a[2][2] = {1, 2, 3, 4}` leaves out. */
export function groupItems(element: Type, items: readonly Operand[]): readonly Operand[] {
  const first = load(items[0]);
  const isFlatRow = element.kind === "array" && isArithmetic(first);
  const isFlatRecord =
    element.kind === "class" && element.constructors.length === 0 && isArithmetic(first);
  const size = isFlatRow ? leafOf(element).count : isFlatRecord ? element.fields.length : 0;
  if (size === 0) {
    return items;
  }
  const length = Math.ceil(items.length / size);
  return Array.from(
    { length },
    (_, index) => new Braces(items.slice(index * size, (index + 1) * size)),
  );
}

function itemsFor(element: Type, source: Braces | CArray | string, site: Site): readonly Operand[] {
  if (typeof source === "string") {
    site.machine.budget.allocate(site.span, source.length, 10 * source.length);
    return [...new StringStorage(source).places(), 0];
  }
  return groupItems(element, [...source.elements()]);
}

export function makeArray(
  declared: ArrayType,
  source: Braces | CArray | string,
  site: Site,
): CArray {
  const items = itemsFor(declared.element, source, site);
  const type = { ...declared, length: declared.length ?? items.length };
  const { leaf, count } = leafOf(type);
  site.machine.budget.allocate(site.span, Math.max(count, type.length));
  let array: CArray;
  if (leaf.kind === "number") {
    array = arrayOver(type, leaf.scalar, allocateElements(leaf.scalar, count), site);
  } else {
    const values = Array.from({ length: type.length }, (_, index) =>
      index < items.length ? undefined : defaultValue(type.element, site),
    );
    array = new CArray(type, new ValueStorage(type.element, values));
  }
  fillArray(array, items, site);
  return array;
}

function fillArray({ type, storage }: CArray, items: readonly Operand[], site: Site): void {
  if (items.length > storage.length) {
    fail(
      site,
      "wrong-arguments",
      `${items.length} values do not fit into ${describeType(type, site)}.`,
    );
  }
  for (const [index, item] of items.entries()) {
    const [row, value] = [storage.get(index), load(item)];
    if (
      row instanceof CArray &&
      (value instanceof Braces || value instanceof CArray || typeof value === "string")
    ) {
      fillArray(row, itemsFor(row.type.element, value, site), site);
    } else {
      storage.set(index, convert(item, type.element, site));
    }
  }
}

/** `(T)operand` and the named casts. */
export function cast(operand: Operand, to: Type, site: Site, isDynamic = false): Operand {
  const value = load(operand);
  const target = withoutReference(to);
  if (to.kind === "reference") {
    const isDowncast =
      target.kind === "class" && value instanceof Instance && derivesFrom(value.type, target);
    return isDowncast ? new BaseView(target, placeOf(operand)) : bind(operand, to, site);
  }
  if (to.kind === "pointer" && (value instanceof Pointer || value instanceof CArray)) {
    return castPointer(value instanceof CArray ? value.decay() : value, to, site, isDynamic);
  }
  if (to.kind === "enum" && value instanceof EnumValue) {
    return new EnumValue(to, castNumber(value.value, to.underlying));
  }
  const isOwnConversion = value instanceof Instance && to.kind === "halide";
  if ((to.kind === "halide" || to.kind === "class" || to.kind === "library") && !isOwnConversion) {
    return construct(to, [operand], site);
  }
  if (to.kind === "enum" && value instanceof HalideObject) {
    return convert(toArithmetic(value, site) ?? value, to, site);
  }
  return convert(operand, to, site);
}

function castPointer(pointer: Pointer, type: PointerType, site: Site, isDynamic: boolean): Value {
  const { to } = type;
  const { storage, position } = pointer;
  if (to.kind === "number" && storage instanceof NumberStorage && storage.scalar !== to.scalar) {
    const { buffer, byteOffset } = storage.elements;
    const [from, size] = [bytesOf(storage.scalar), bytesOf(to.scalar)];
    if (byteOffset % size !== 0 || (position * from) % size !== 0) {
      fail(site, "out-of-bounds", `This address is not aligned for ${describeType(to, site)}.`);
    }
    const length = Math.floor((storage.reach * from) / size);
    const view = new ARRAY_CLASSES[to.scalar](buffer as ArrayBuffer, byteOffset, length);
    return new Pointer(new NumberStorage(to.scalar, view), (position * from) / size);
  }
  const { element } = storage;
  if (
    to.kind === "number" &&
    element.kind === "number" &&
    storage.length === 1 &&
    !isSameType(element, to, site)
  ) {
    return new Pointer(new PunnedStorage(pointer.dereference(site), element.scalar, to.scalar), 0);
  }
  const target =
    to.kind === "class" || storage.element.kind === "array"
      ? load(pointer.dereference(site))
      : undefined;
  if (to.kind === "number" && target instanceof CArray) {
    return castPointer(target.decay(), type, site, isDynamic);
  }
  const fits =
    to.kind === "class"
      ? target instanceof Instance && derivesFrom(target.type, to)
      : to.kind === "void" || isSameType(storage.element, to, site);
  if (fits) {
    return new Pointer(storage, position, type);
  }
  return isDynamic ? null : refuseConversion(pointer, type, site);
}
