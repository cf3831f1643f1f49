// <utility>, <functional>'s operators, and C's functions on raw memory.

import { allocateElements } from "../../../ir/array.ts";
import { cast } from "../evaluate/construct.ts";
import { convert } from "../evaluate/convert.ts";
import { fail } from "../evaluate/machine.ts";
import { NumberStorage, Pointer } from "../evaluate/memory.ts";
import { Arguments, Native } from "../evaluate/native.ts";
import { binary } from "../evaluate/operators.ts";
import { type LibraryClass, NUMBER_TYPES, pointerTo, typeArgument } from "../evaluate/types.ts";
import { type Operand, Place } from "../evaluate/values.ts";
import type { Operator } from "../syntax/ast.ts";
import { classEntry, type Entries, functionEntries, mapEntries } from "./entries.ts";
import { SmartPointer } from "./wrappers.ts";

function placeAt(args: Arguments, index: number): Place {
  const operand = args.operand(index);
  return operand instanceof Place ? operand : args.reject(index, "a variable");
}

/** A move is a copy, except that a smart pointer is left null, as programs may rely on. */
function move(args: Arguments): Operand {
  const value = args.value(0);
  return value instanceof SmartPointer
    ? new SmartPointer(value.type, value.release())
    : args.operand(0);
}

function operatorClass(operator: Operator, name: string): LibraryClass {
  return {
    name: `std::${name}`,
    construct: (type) =>
      new Native(`std::${name}`, (args) => {
        const [a, b] = [0, 1].map((index) =>
          convert(args.operand(index), typeArgument(type, 0), args.site),
        );
        return binary(operator, a, b, args.site);
      }),
  };
}

const OPERATORS: Readonly<Record<string, Operator>> = {
  plus: "+",
  minus: "-",
  multiplies: "*",
  divides: "/",
  less: "<",
  greater: ">",
  equal_to: "==",
  logical_and: "&&",
  logical_or: "||",
};

export const UTILITIES: Entries = {
  ...mapEntries(OPERATORS, (operator, name) => classEntry(operatorClass(operator, name))),
  ...functionEntries({
    move,
    forward: (args) => args.operand(0),
    swap(args) {
      const [a, b] = [placeAt(args, 0), placeAt(args, 1)];
      const kept = a.get();
      a.set(b.get());
      b.set(kept);
      return undefined;
    },
  }),
};

/** The bytes that a pointer argument leads to. */
function bytesAt(args: Arguments, index: number, length: number): Uint8Array {
  const { site } = args;
  const pointer = args.pointer(index);
  const isBytes =
    pointer.storage instanceof NumberStorage || pointer.storage.element.kind === "array";
  const bytes = isBytes ? cast(pointer, pointerTo(NUMBER_TYPES.u8), site) : undefined;
  if (!(bytes instanceof Pointer && bytes.storage instanceof NumberStorage)) {
    return fail(site, "unsupported", `${args.name} is supported only on numbers.`);
  }
  const { storage, position } = bytes;
  if (position < 0 || position + length > storage.reach) {
    fail(site, "out-of-bounds", `${length} bytes reach outside this array.`);
  }
  return storage.elements.subarray(position, position + length) as Uint8Array;
}

/** Lets a function on bytes work on a single variable too, as `memcpy(&bits, &x, 4)` needs. */
function withBytes<T>(args: Arguments, index: number, use: (bytes: Uint8Array) => T): T {
  const { site } = args;
  const length = args.number(2);
  site.machine.budget.step(site.span, length >> 6);
  const pointer = args.pointer(index);
  const { element } = pointer.storage;
  if (pointer.storage instanceof NumberStorage || element.kind !== "number") {
    return use(bytesAt(args, index, length));
  }
  const place = pointer.dereference(site);
  const copy = new NumberStorage(element.scalar, allocateElements(element.scalar, 1));
  copy.set(0, place.get());
  const result = use(bytesAt(new Arguments(args.name, [new Pointer(copy, 0)], site), 0, length));
  place.set(copy.get(0));
  return result;
}

function copyBytes(args: Arguments): Operand {
  withBytes(args, 0, (target) => withBytes(args, 1, (source) => target.set(source)));
  return args.pointer(0);
}

function allocate(args: Arguments, length: number): Pointer {
  args.site.machine.budget.allocate(args.site.span, length);
  return new Pointer(new NumberStorage("u8", new Uint8Array(length)), 0);
}

export const C_MEMORY: Entries = functionEntries({
  malloc: (args) => allocate(args, args.size(0)),
  calloc: (args) => allocate(args, args.size(0) * args.size(1)),
  free(args) {
    args.operand(0);
    return undefined;
  },
  memcpy: copyBytes,
  memmove: copyBytes,
  memset(args) {
    withBytes(args, 0, (bytes) => bytes.fill(args.number(1)));
    return args.pointer(0);
  },
  memcmp: (args) =>
    withBytes(args, 0, (a) =>
      withBytes(args, 1, (b) => {
        const index = a.findIndex((byte, position) => byte !== b[position]);
        return (a[index] ?? 0) - (b[index] ?? 0);
      }),
    ),
});
