// Finds the location that an expression names, and translates assignments and initialisers.

import { assert, nth } from "../ir/assert.ts";
import { subexpressions } from "../opencl/traverse.ts";
import type { Assign, Expr, Offset } from "../opencl/tree.ts";
import { type PointerType, sizeOf } from "../opencl/types.ts";
import type { Code } from "./code.ts";
import { lowWords, scalarValue, value } from "./expressions.ts";
import { advance, clear, displace, load, pin, store } from "./memory.ts";
import type { Scope } from "./scope.ts";
import type { Location } from "./storage.ts";

/** A struct or array that is only a value is first put in memory. */
export function locate(scope: Scope, expr: Expr): Location {
  switch (expr.kind) {
    case "variable":
      return scope.storage.locate(expr.variable);
    case "dereference":
      return target(scope, expr.pointer);
    case "member":
      return displace(scope.body, locate(scope, expr.base), expr.field.offset);
    default: {
      const location = scope.storage.allocatePrivate(expr.type);
      initialize(scope, location, expr);
      return location;
    }
  }
}

/** Where a pointer points. */
function target(scope: Scope, pointer: Expr): Location {
  if (pointer.kind === "address") {
    return locate(scope, pointer.place);
  }
  if (pointer.kind === "offset") {
    return offsetTarget(scope, pointer);
  }
  const { space } = pointer.type as PointerType;
  return { kind: "bytes", space, address: scalarValue(scope, pointer) };
}

function offsetTarget(scope: Scope, { pointer, index, direction, type }: Offset): Location {
  const { body } = scope;
  const base = target(scope, pointer);
  const count = nth(lowWords(scope, index), 0);
  const signed = direction === 1 ? count : body.infix("0u", "-", count);
  return advance(body, base, signed, sizeOf(type.target));
}

export function addressOf(scope: Scope, pointer: Expr): Code {
  const location = target(scope, pointer);
  assert(location.kind === "bytes", "a variable whose address is used must have one");
  return location.address;
}

export function initialize(scope: Scope, location: Location, initial: Expr): void {
  if (initial.kind !== "aggregate") {
    store(scope, location, initial.type, value(scope, initial));
    return;
  }
  clear(scope, location, initial.type);
  for (const part of initial.parts) {
    const slot = displace(scope.body, location, part.offset);
    store(scope, slot, part.value.type, value(scope, part.value));
  }
}

export function pickLanes(leaves: readonly Code[], lanes: readonly number[]): Code[] {
  // The fourth lane of a vector of 3 is undefined, so any will do.
  return lanes.map((lane) => leaves[lane] ?? nth(leaves, 0));
}

/** Gives the assignment's value only if it `isUsed`. */
export function assign(scope: Scope, expr: Assign, isUsed: boolean): Code[] {
  const { body } = scope;
  const { target: place, previous, yieldsPrevious } = expr;
  const whole = place.kind === "swizzle" ? place.base : place;
  const lanes = place.kind === "swizzle" ? place.lanes : undefined;
  const found = locate(scope, whole);
  const location = previous === undefined ? found : pin(body, found);
  const keep = (leaves: Code[]): Code[] => (isUsed ? leaves.map((c) => body.freeze(c)) : leaves);

  let before: Code[] = [];
  if (previous !== undefined) {
    const leaves = load(scope, location, whole.type);
    before = lanes === undefined ? leaves : pickLanes(leaves, lanes);
    before = yieldsPrevious ? keep(before) : before;
    scope.storage.alias(previous, before);
  }
  const after = keep(value(scope, expr.value));
  store(scope, location, whole.type, after, lanes);
  return yieldsPrevious ? before : after;
}

/** Translates an expression for its side effects alone. */
export function perform(scope: Scope, expr: Expr): void {
  if (expr.kind === "assign") {
    assign(scope, expr, false);
  } else if (expr.kind === "discard") {
    perform(scope, expr.operand);
  } else if (expr.kind === "comma") {
    perform(scope, expr.a);
    perform(scope, expr.b);
  } else if (subexpressions(expr).some(({ kind }) => /^(assign|call|atomic)$/.test(kind))) {
    value(scope, expr);
  }
}
