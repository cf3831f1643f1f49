// The operations on numbers, lane by lane. Floats are rounded after each one, and never fused.

import { defined, nth } from "../../ir/assert.ts";
import { bitsOf, bytesOf, isBig, isFloat, type ScalarType } from "../../ir/type.ts";
import { fit, spellBinary, spellCall, spellCast } from "../../javascript/scalars.ts";
import type { Script } from "../../javascript/script.ts";
import type { Binary, Convert, Expr, Primitive, PrimitiveCall, Unary } from "../../opencl/tree.ts";
import type { NumberType } from "../../opencl/types.ts";
import { directedRounder, EXTRA_FUNCTIONS, ROUNDINGS, saturator } from "../runtime/numbers.ts";
import type { Scope } from "./scope.ts";
import { isNonzeroConstant } from "./usage.ts";
import { anyOf, type Slot, spellGet, spellSet, type Value, zeroOf } from "./value.ts";

export function numberTypeOf({ type }: Expr): NumberType {
  return defined(type.kind === "number" ? type : undefined, "a number type");
}

/** `spell` gets one lane of each operand. */
export function eachLane(
  scope: Scope,
  operands: readonly Value[],
  spell: (...lanes: string[]) => string,
): Value {
  return nth(operands, 0).map((_, lane) => {
    const slots = operands.map((operand) => nth(operand, lane));
    return scope.derive(spell(...slots.map(({ text }) => text)), slots);
  });
}

export function unary(scope: Scope, { op, type: { scalar } }: Unary, operand: Value): Value {
  return eachLane(scope, [operand], (a) =>
    scalar === "bool" ? `${a} ^ 1` : fit(scalar, `${op === "neg" ? "-" : "~"}${a}`),
  );
}

export function binary(scope: Scope, expr: Binary, a: Value, b: Value): Value {
  const { scalar } = expr.type;
  const isWhole = !isFloat(scalar);
  const op = isWhole && expr.op === "div" ? "quot" : expr.op;
  const result = eachLane(scope, [a, b], (x, y) => spellBinary(scope.script, op, scalar, x, y));
  if ((op !== "quot" && op !== "rem") || isNonzeroConstant(expr.b)) {
    return result;
  }
  const source = `${scope.reporter}.dividedByZero(${scope.site(expr.span)})`;
  return result.map(({ text, taint }, lane) => {
    const own = `(${nth(b, lane).text} === ${zeroOf(scalar)} ? ${source} : 0)`;
    return { text, taint: scope.temporary(anyOf([taint, own])) };
  });
}

/** A float that an integer cannot hold saturates, whether or not the kernel asks for that. */
function spellConversion(script: Script, expr: Convert, from: ScalarType, a: string): string {
  const { rounding, saturates } = expr;
  const to = expr.type.scalar;
  if (isFloat(to) && rounding !== undefined && rounding !== "rte") {
    return script.call(directedRounder(to, from, rounding), a);
  }
  if (isFloat(from) && !isFloat(to) && rounding !== undefined) {
    return spellCast(script, to, from, script.call(ROUNDINGS[rounding], a));
  }
  return saturates && !isFloat(from)
    ? script.call(saturator(to, from), a)
    : spellCast(script, to, from, a);
}

export function convert(scope: Scope, expr: Convert, operand: Value): Value {
  const from = numberTypeOf(expr.operand).scalar;
  return from === expr.type.scalar
    ? operand
    : eachLane(scope, [operand], (a) => spellConversion(scope.script, expr, from, a));
}

/** Narrows before it widens where that gives the same, since 64-bit integers are slow. */
export function withoutDetour(expr: Convert): Convert {
  const { operand, type, saturates } = expr;
  if (operand.kind !== "convert" || saturates || operand.saturates) {
    return expr;
  }
  const first = numberTypeOf(operand.operand).scalar;
  const isDetour = isBig(operand.type.scalar) && !isFloat(first) && !isBig(first);
  return isDetour && !isFloat(type.scalar) && !isBig(type.scalar)
    ? { ...expr, operand: operand.operand }
    : expr;
}

export function reinterpret(scope: Scope, to: NumberType, from: NumberType, operand: Value): Value {
  const [fromSize, toSize] = [bytesOf(from.scalar), bytesOf(to.scalar)];
  for (const [lane, { text }] of operand.entries()) {
    scope.script.line(spellSet(scope.staging, from.scalar, lane * fromSize, text));
  }
  return Array.from({ length: to.lanes }, (_, lane) => {
    const start = lane * toSize;
    const sources = operand.slice(
      Math.floor(start / fromSize),
      Math.ceil((start + toSize) / fromSize),
    );
    return scope.derive(spellGet(scope.staging, to.scalar, start), sources);
  });
}

function isExtra(name: Primitive): name is keyof typeof EXTRA_FUNCTIONS {
  return name in EXTRA_FUNCTIONS;
}

/** Only the chosen operand's taint counts. A vector is chosen by the top bit of each lane. */
function select(scope: Scope, expr: PrimitiveCall, args: readonly Value[]): Value {
  const { scalar, lanes } = numberTypeOf(nth(expr.args, 2));
  return nth(args, 2).map((mask, lane): Slot => {
    const [ifClear, ifSet] = [nth(nth(args, 0), lane), nth(nth(args, 1), lane)];
    const topBit = `${mask.text} < 0 || ${mask.text} >= ${2 ** (bitsOf(scalar) - 1)}`;
    const isSet = scope.temporary(lanes === 1 ? `${mask.text} !== ${zeroOf(scalar)}` : topBit);
    return {
      text: scope.temporary(`${isSet} ? ${ifSet.text} : ${ifClear.text}`),
      taint: scope.taintOf([mask.taint, `(${isSet} ? ${ifSet.taint} : ${ifClear.taint})`]),
    };
  });
}

export function primitive(scope: Scope, expr: PrimitiveCall, args: readonly Value[]): Value {
  const { script } = scope;
  const { name } = expr;
  const { scalar } = expr.type;
  if (name === "select") {
    return select(scope, expr, args);
  }
  const operandType = numberTypeOf(nth(expr.args, 0)).scalar;
  return eachLane(scope, args, (...lanes) => {
    if (isExtra(name)) {
      return fit(scalar, script.call(EXTRA_FUNCTIONS[name], ...lanes));
    }
    if (name === "min" || name === "max" || name === "fmin" || name === "fmax") {
      const op = name.endsWith("min") ? "min" : "max";
      return spellBinary(script, op, scalar, nth(lanes, 0), nth(lanes, 1));
    }
    const intrinsic = name === "fabs" ? "abs" : name === "rint" ? "round" : name;
    return spellCall(script, intrinsic, scalar, operandType, lanes);
  });
}
