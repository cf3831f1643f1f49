// Expressions on which to test the printer: each operation on each type, and random nests of them.

import { nth } from "../../ir/assert.ts";
import * as b from "../../ir/build.ts";
import type { BinaryOp, CompareOp, Expr, Intrinsic } from "../../ir/expr.ts";
import { bitsOf, isFloat, isInteger, SCALAR_TYPES, type ScalarType } from "../../ir/type.ts";
import { extremes, operandsOfType } from "./expression-module.ts";

const ARITHMETIC: BinaryOp[] = ["add", "sub", "mul", "div", "mod", "min", "max"];
const BITWISE: BinaryOp[] = ["and", "or", "xor"];
const COMPARISONS: CompareOp[] = ["eq", "ne", "lt", "le", "gt", "ge"];

function binaryOps(type: ScalarType): BinaryOp[] {
  if (isInteger(type)) {
    return [...ARITHMETIC, ...BITWISE, "quot", "rem", "shl", "shr"];
  }
  return isFloat(type) ? ARITHMETIC : [...ARITHMETIC, ...BITWISE];
}

/** Only those that every device must compute exactly. */
function unaryCalls(type: ScalarType): Intrinsic[] {
  if (isFloat(type)) {
    return ["neg", "abs", "floor", "ceil", "round", "trunc", "isNan", "isInf", "isFinite"];
  }
  return type === "bool" ? ["not"] : ["not", "abs", "popcount", "clz", "ctz"];
}

function clamps(type: ScalarType): Expr[] {
  const [x, y] = operandsOfType(type);
  // Halide leaves open what clamping NaN gives.
  const value = isFloat(type) ? b.select(b.call("isNan", x), b.constant(type, 3), x) : x;
  const bound = isFloat(type) ? b.call("floor", b.min(y, 1000)) : y;
  return [
    b.clamp(value, 2, 100),
    b.clamp(value, 100, 2),
    b.clamp(value, 5, bound),
    b.min(b.max(value, 2), 100),
    b.min(b.max(value, 100), 2),
    b.min(b.max(value, bound), 5),
    b.cast("u8", b.clamp(value, 0, 127)),
  ];
}

export function everyOperation(type: ScalarType): Expr[] {
  const [x, y] = operandsOfType(type);
  const constants = [3, 8, -7, 0, -1].map((value) => b.constant(type, value));
  const sameWidth = SCALAR_TYPES.filter((other) => bitsOf(other) === bitsOf(type));
  // Which NaN a float is made from may differ.
  const number = isFloat(type) ? b.select(b.call("isNan", x), b.constant(type, 1), x) : x;
  return [
    ...binaryOps(type).map((op) => b.binary(op, x, y)),
    ...binaryOps(type).flatMap((op) => constants.map((right) => b.binary(op, x, right))),
    ...COMPARISONS.flatMap((op) => [b.compare(op, x, y), b.compare(op, x, b.constant(type, 0))]),
    ...unaryCalls(type).map((name) => b.call(name, x)),
    b.div(b.sub(b.constant(type, 0), x), 3),
    ...SCALAR_TYPES.map((other) => b.cast(other, x)),
    ...sameWidth.map((other) => b.reinterpret(other, number)),
    ...extremes(type).map((value) => b.constant(type, value)),
    ...SCALAR_TYPES.map((other) => b.select(b.lt(...operandsOfType(other)), x, y)),
    ...(type === "bool" ? [] : [b.call("absd", x, y), ...clamps(type)]),
  ];
}

/** Floats are left out, since the sign of the min of two zeroes is open and can be magnified. */
export function randomExpressions(count: number, seed: number): Expr[] {
  let state = seed;
  const pick = <T>(items: readonly T[]): T => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return nth(items, (state >>> 12) % items.length);
  };
  const types = SCALAR_TYPES.filter((type) => !isFloat(type));
  const make = (type: ScalarType, depth: number): Expr => {
    if (depth === 0) {
      return pick(operandsOfType(type));
    }
    const inner = (of = type) => make(of, depth - 1);
    const other = pick(types);
    return pick([
      () => b.binary(pick(binaryOps(type)), inner(), inner()),
      () => b.binary(pick(binaryOps(type)), inner(), inner()),
      () => b.binary(pick(binaryOps(type)), inner(), b.constant(type, pick(extremes(type)))),
      () => b.binary(pick(binaryOps(type)), b.constant(type, pick(extremes(type))), inner()),
      () => b.cast(type, inner(other)),
      () => b.cast(type, b.call(pick(unaryCalls(other)), inner(other))),
      () => b.select(b.compare(pick(COMPARISONS), inner(other), inner(other)), inner(), inner()),
    ])();
  };
  return Array.from({ length: count }, () => make(pick(types), pick([2, 3])));
}
