// Expressions that name memory: elements, members, lanes, and their addresses.

import { nth } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Span } from "../../ir/source.ts";
import { VECTOR_WIDTHS } from "../../ir/type.ts";
import { evaluateConstant } from "../evaluate.ts";
import type { Expr, Offset, Place } from "../tree.ts";
import {
  type Field,
  type NumberType,
  numberType,
  type PointerType,
  quoteType,
  type Space,
  sizeOf,
  type Type,
} from "../types.ts";
import { convertNumber, expectWholeNumber, promotedType } from "./convert.ts";

interface Located {
  readonly place: Place;
  readonly space: Space;
  readonly isConst: boolean;
}

/** Undefined for a value that is not in memory, such as a member of a call's result. */
function locate(expr: Expr): Located | undefined {
  if (expr.kind === "variable") {
    return { place: expr, space: expr.variable.space, isConst: expr.variable.isConst };
  }
  if (expr.kind === "dereference" && expr.pointer.type.kind === "pointer") {
    return { place: expr, space: expr.pointer.type.space, isConst: expr.pointer.type.isConst };
  }
  if (expr.kind !== "member" && expr.kind !== "swizzle") {
    return undefined;
  }
  const base = locate(expr.base);
  const isConstField = expr.kind === "member" && expr.field.isConst;
  return base && { place: expr, space: base.space, isConst: base.isConst || isConstField };
}

export function isPlace(expr: Expr): boolean {
  return locate(expr) !== undefined;
}

export function expectWritable(expr: Expr): Place {
  const located = locate(expr);
  if (located === undefined || expr.type.kind === "array") {
    const what = located === undefined ? "This expression" : "An array";
    refuse("not-assignable", expr.span, `${what} cannot be assigned to.`);
  }
  if (located.isConst || located.space === "constant") {
    const what = expr.kind === "variable" ? `'${expr.variable.name}'` : "This memory";
    const why = located.space === "constant" ? "__constant" : "const";
    refuse("not-assignable", expr.span, `${what} is ${why}, so it cannot be assigned to.`);
  }
  if (expr.kind === "swizzle" && new Set(expr.lanes).size < expr.lanes.length) {
    refuse("not-assignable", expr.span, "A lane cannot be assigned to twice at once.");
  }
  return located.place;
}

export function addressOf(expr: Expr, span: Span, target = expr.type): Expr {
  const located = expr.kind === "swizzle" ? undefined : locate(expr);
  if (located === undefined) {
    const what = expr.kind === "swizzle" ? "A vector's lane" : "This value";
    refuse("no-address", span, `${what} has no address. Put it in a variable first.`);
  }
  const { place, space, isConst } = located;
  return { kind: "address", type: { kind: "pointer", target, space, isConst }, place, span };
}

/** An array that is used as a value stands for the address of its first element. */
export function decay(expr: Expr): Expr {
  return expr.type.kind === "array" ? addressOf(expr, expr.span, expr.type.element) : expr;
}

/** The pointer's type, if it points to something that has a size. */
export function expectPointer(expr: Expr): PointerType {
  const { type, span } = expr;
  if (type.kind !== "pointer") {
    refuse("type-mismatch", span, `Expected a pointer or an array, not ${quoteType(type)}.`);
  }
  if (sizeOf(type.target) === 0) {
    refuse("incomplete-type", span, `The target of ${quoteType(type)} has no size.`);
  }
  return type;
}

export function dereference(pointer: Expr, span: Span): Expr {
  return { kind: "dereference", type: expectPointer(pointer).target, pointer, span };
}

export function offset(pointer: Expr, by: Expr, direction: 1 | -1, span: Span): Offset {
  const type = expectPointer(pointer);
  const index = convertNumber(by, promotedType(expectWholeNumber(by, "An index")));
  return { kind: "offset", type, pointer, index, direction, span };
}

export function subscript(base: Expr, index: Expr, span: Span): Expr {
  if (base.type.kind === "number" && base.type.lanes > 1) {
    const lane = Number(evaluateConstant(index));
    if (!(Number.isInteger(lane) && lane >= 0 && lane < base.type.lanes)) {
      return subscript(addressOf(base, base.span, numberType(base.type.scalar)), index, span);
    }
    return swizzle(base, base.type, [lane], span);
  }
  const [pointer, by] = index.type.kind === "pointer" ? [index, base] : [base, index];
  return dereference(offset(pointer, by, 1, span), span);
}

/** `base.name`, for a struct or a vector. */
export function select(base: Expr, name: string, nameSpan: Span, span: Span): Expr {
  const { type } = base;
  if (type.kind === "number" && type.lanes > 1) {
    const lanes = namedLanes(name, type.lanes);
    if (lanes === undefined || ![1, ...VECTOR_WIDTHS].includes(lanes.length)) {
      refuse("bad-swizzle", nameSpan, `'.${name}' does not name lanes of ${quoteType(type)}.`);
    }
    return swizzle(base, type, lanes, span);
  }
  const field = fieldHolding(type, name);
  if (field === undefined) {
    const hint = type.kind === "pointer" ? " It is a pointer: use '->'." : "";
    refuse("no-member", nameSpan, `${quoteType(type)} has no member '${name}'.${hint}`);
  }
  const member: Expr = { kind: "member", type: field.type, base, field, span };
  return field.name === name ? member : select(member, name, nameSpan, span);
}

/** The member with that name, or the struct or union without a name that has it. */
function fieldHolding(type: Type, name: string): Field | undefined {
  return (type.kind === "struct" ? type.fields : []).find(
    (field) => field.name === name || (field.name === "" && fieldHolding(field.type, name)),
  );
}

function swizzle(base: Expr, { scalar }: NumberType, lanes: readonly number[], span: Span): Expr {
  const type = numberType(scalar, lanes.length);
  if (base.kind !== "swizzle") {
    return { kind: "swizzle", type, base, lanes, span };
  }
  const composed = lanes.map((lane) => nth(base.lanes, Math.min(lane, base.lanes.length - 1)));
  return { kind: "swizzle", type, base: base.base, lanes: composed, span };
}

const HALVES: ReadonlyMap<string, (lane: number, half: number) => number> = new Map([
  ["lo", (lane: number, _half: number) => lane],
  ["hi", (lane, half) => half + lane],
  ["even", (lane) => 2 * lane],
  ["odd", (lane) => 2 * lane + 1],
]);

function namedLanes(name: string, count: number): number[] | undefined {
  const half = Math.ceil(count / 2);
  const pick = HALVES.get(name);
  if (pick !== undefined) {
    return Array.from({ length: half }, (_, lane) => pick(lane, half));
  }
  const lanes = /^[sS]/.test(name)
    ? [...name.slice(1)].map((digit) => Number.parseInt(digit, 16))
    : [...name].map((letter) => (/^[rgba]/.test(name) ? "rgba" : "xyzw").indexOf(letter));
  return lanes.every((lane) => lane >= 0 && lane < count) ? lanes : undefined;
}
