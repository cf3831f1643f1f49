// Variables, and the expressions that name them or memory. A private scalar, vector or pointer
// whose address is never taken is JavaScript variables. Everything else is in a Region.

import { defined, nth } from "../../ir/assert.ts";
import type { Span } from "../../ir/source.ts";
import { isBig } from "../../ir/type.ts";
import type { Aggregate, Dereference, Expr, Offset, Swizzle, Variable } from "../../opencl/tree.ts";
import { alignmentOf, lanesOf, sizeOf, type Type } from "../../opencl/types.ts";
import { UNWRITTEN } from "../runtime/region.ts";
import { evaluate, evaluateScalar } from "./expressions.ts";
import { type InMemory, load, store } from "./memory.ts";
import { CONTROL, type Scope } from "./scope.ts";
import {
  anyOf,
  asPointer,
  DEFINED,
  definedSlot,
  type Pointer,
  slotCount,
  startOf,
  type Value,
  zeroOf,
} from "./value.ts";

interface InSlots {
  readonly kind: "slots";
  readonly slots: Value;
  /** Set if it may have no value yet. */
  readonly blank?: { readonly name: string; readonly span: Span };
}

export type Location = InSlots | InMemory;

function privateAt(region: string, type: Type, span: Span): InMemory {
  return { kind: "memory", ...startOf(region), space: "private", type, span };
}

function needsMemory(scope: Scope, variable: Variable): boolean {
  const { kind } = variable.type;
  return kind === "array" || kind === "struct" || scope.usage.addressed.has(variable);
}

/** Starts the life of a private variable that has no value yet. */
export function declareBlank(scope: Scope, variable: Variable): void {
  const { script, storage } = scope;
  const { name, type } = variable;
  const known = storage.get(variable);
  const elements = scope.usage.arrays.elements.get(variable);
  if (elements !== undefined) {
    for (const element of elements) {
      declareBlank(scope, element);
    }
    return;
  }
  if (needsMemory(scope, variable)) {
    const region = known?.kind === "memory" ? known.region : script.name("r");
    script.line(`var ${region} = ${scope.spellPrivateRegion(name, type, variable.span)};`);
    storage.set(variable, { kind: "memory", region });
    return;
  }
  const slots = known?.kind === "slots" ? known.slots : scope.newSlots(slotCount(type));
  const nowhere = script.capture(scope.unit.machine.nowhere);
  const texts = type.kind === "number" ? slots.map(() => zeroOf(type.scalar)) : [nowhere, "0"];
  scope.setSlots(
    slots,
    texts.map((text) => ({ text, taint: String(UNWRITTEN) })),
    "var ",
  );
  storage.set(variable, { kind: "slots", slots });
}

/** Starts the life of a private variable, with the value that `initial` writes the code for. */
export function declare(scope: Scope, variable: Variable, initial: () => Value): void {
  const { usage } = scope;
  if (needsMemory(scope, variable) || usage.blank.has(variable)) {
    declareBlank(scope, variable);
    write(scope, locateVariable(scope, variable, variable.span), initial());
    return;
  }
  const value = initial();
  const staysDefined = (index: number): boolean =>
    !usage.assigned.has(variable) && nth(value, index).taint === DEFINED;
  const slots = scope
    .newSlots(value.length)
    .map((slot, index) => (staysDefined(index) ? definedSlot(slot.text) : slot));
  scope.setSlots(slots, value, "var ");
  scope.storage.set(variable, { kind: "slots", slots });
}

function locateVariable(scope: Scope, variable: Variable, span: Span): Location {
  const { name, type, space } = variable;
  if (space !== "private") {
    return { ...privateAt(scope.unit.regionOf(variable), type, span), space };
  }
  const storage = defined(scope.storage.get(variable), `the variable ${name}`);
  if (storage.kind === "memory") {
    return privateAt(storage.region, type, span);
  }
  return { ...storage, blank: scope.usage.blank.has(variable) ? { name, span } : undefined };
}

/** `inner` is the length of the inner array that the index must stay within, if there is one. */
export function moved(
  scope: Scope,
  from: Pointer,
  expr: Offset,
  inner?: { length: number; span: Span },
): Pointer {
  const { text, taint } = evaluateScalar(scope, expr.index);
  const isWide = expr.index.type.kind === "number" && isBig(expr.index.type.scalar);
  const count = isWide ? scope.temporary(`Number(BigInt.asIntN(64, ${text}))`) : text;
  const stride = expr.direction * sizeOf(expr.type.target);
  const step = `${count} * ${stride}`;
  const offset = scope.temporary(from.offset === "0" ? step : `${from.offset} + ${step}`);
  if (inner !== undefined) {
    const args = [from.region, offset, count, inner.length, scope.site(inner.span)].join(", ");
    scope.script.line(
      `if (${count} < 0 || ${count} >= ${inner.length}) ${scope.reporter}.overrun(${args});`,
    );
  }
  return { region: from.region, offset, taint: scope.taintOf([from.taint, taint]) };
}

/** A subscript of a row or of a member must stay within it, unless only its address is wanted. */
function pointerOf(scope: Scope, { pointer, span }: Dereference, isAccessed: boolean): Pointer {
  if (isAccessed && pointer.kind === "offset" && pointer.pointer.kind === "address") {
    const { place } = pointer.pointer;
    const isRow = place.type.kind === "array" && place.type.element === pointer.type.target;
    if (isRow && place.kind !== "variable" && pointer.direction === 1) {
      const inner = { length: place.type.length, span };
      return moved(scope, locateInMemory(scope, place, true), pointer, inner);
    }
  }
  return asPointer(evaluate(scope, pointer));
}

function locateTarget(scope: Scope, expr: Dereference, isAccessed: boolean): InMemory {
  const { type, span } = expr;
  const pointerType = expr.pointer.type;
  const { target, space } = defined(pointerType.kind === "pointer" ? pointerType : undefined);
  const pointer = pointerOf(scope, expr, isAccessed);
  // A Region checks the alignment of scalars, which is all that vloadn and vstoren need.
  if (isAccessed && lanesOf(target) > 1) {
    const alignment = alignmentOf(target);
    const args = [pointer.region, pointer.offset, alignment, scope.site(span)].join(", ");
    scope.script.line(
      `if (${pointer.offset} % ${alignment} !== 0) ${scope.reporter}.misaligned(${args});`,
    );
  }
  return { ...pointer, kind: "memory", space, type, span };
}

function locateLanes(scope: Scope, { base, lanes, type, span }: Swizzle): Location {
  const whole = locate(scope, base);
  if (whole.kind === "memory") {
    return { ...whole, type, lanes, span };
  }
  // The fourth lane of a vector of three is padding.
  const slots = lanes.map((lane) => {
    const padding = whole.slots[lane] === undefined ? scope.newSlots(1) : [];
    scope.setSlots(padding, [definedSlot(zeroOf(type.scalar))], "var ");
    return whole.slots[lane] ?? nth(padding, 0);
  });
  return { ...whole, slots };
}

/** Where an expression's value is. One that names nothing is evaluated. */
export function locate(scope: Scope, expr: Expr, isAccessed = true): Location {
  const { type, span } = expr;
  switch (expr.kind) {
    case "variable":
      return locateVariable(scope, expr.variable, span);
    case "dereference": {
      const element = scope.usage.arrays.elementAt.get(expr);
      return element ? locateVariable(scope, element, span) : locateTarget(scope, expr, isAccessed);
    }
    case "member": {
      const base = locateInMemory(scope, expr.base, isAccessed);
      const offset = scope.temporary(`${base.offset} + ${expr.field.offset}`);
      return { ...base, offset, type, span };
    }
    case "swizzle":
      return locateLanes(scope, expr);
    default: {
      const slots = evaluate(scope, expr);
      const isCopy = type.kind === "struct" || type.kind === "array";
      return isCopy
        ? { ...privateAt(nth(slots, 0).text, type, span), taint: nth(slots, 0).taint }
        : { kind: "slots", slots };
    }
  }
}

export function locateInMemory(scope: Scope, expr: Expr, isAccessed: boolean): InMemory {
  const location = locate(scope, expr, isAccessed);
  return defined(location.kind === "memory" ? location : undefined, "an address");
}

export function read(scope: Scope, location: Location): Value {
  if (location.kind === "memory") {
    return load(scope, location);
  }
  const { slots, blank } = location;
  if (blank === undefined) {
    return slots;
  }
  const source = `${scope.reporter}.readUnwritten(${scope.site(blank.span)}, ${scope.script.capture(blank.name)})`;
  return slots.map(({ text, taint }) => ({
    text,
    taint: scope.temporary(`${taint} === ${UNWRITTEN} ? ${source} : ${taint}`),
  }));
}

export function write(scope: Scope, location: Location, value: Value): void {
  if (location.kind === "memory") {
    store(scope, location, value);
    return;
  }
  const controlled = value.map(({ text, taint }) => ({ text, taint: anyOf([taint, CONTROL]) }));
  scope.setSlots(location.slots, controlled);
}

export function evaluateAggregate(scope: Scope, { type, parts, span }: Aggregate): Value {
  const region = scope.temporary(scope.spellPrivateRegion("a literal", type, span));
  scope.script.line(`${region}.clear();`);
  for (const { offset, value } of parts) {
    const place = { ...privateAt(region, value.type, value.span), offset: String(offset) };
    store(scope, place, evaluate(scope, value));
  }
  return [definedSlot(region)];
}
