// `lerp` and the widening, halving, rounding and saturating operations, spelled out in plain
// arithmetic that cannot overflow on the way.

import * as build from "../../ir/build.ts";
import type { BinaryOp, Expr } from "../../ir/expr.ts";
import {
  bitsOf,
  integerRange,
  isFloat,
  isSigned,
  type ScalarType,
  toUnsigned,
  typeName,
} from "../../ir/type.ts";
import type { Call } from "../call.ts";
import { typeLimit } from "../type.ts";
import { saturate } from "./casts.ts";
import { exprArguments } from "./expr-object.ts";
import type { ExprFunctions } from "./math.ts";
import { negate, operands, requireInteger, shift, shiftOperands } from "./operators.ts";
import { convert, integerType, matchTypes, unify } from "./promote.ts";

const { add, sub, mul, div } = build;

function widerType(type: ScalarType, call: Call): ScalarType {
  if (bitsOf(type) === 64) {
    call.refuse(
      "no-wider-type",
      `${call.name} needs a type wider than ${typeName(type)}, and there is none.`,
    );
  }
  return isFloat(type) ? "f64" : integerType(isSigned(type), Math.max(8, bitsOf(type) * 2));
}

function widen(value: Expr, call: Call): Expr {
  return convert(widerType(value.type, call), value);
}

function greatest(type: ScalarType): bigint {
  return integerRange(type)[1];
}

/** The weight as a share of the greatest value of an unsigned type. */
function integerWeight(type: ScalarType, weight: Expr): Expr {
  if (isFloat(weight.type)) {
    const scaled = bitsOf(type) === 32 ? convert("f64", weight) : weight;
    return convert(type, mul(scaled, build.constant(scaled.type, greatest(type))));
  }
  const [from, to] = [greatest(weight.type), greatest(type)];
  if (from === to) {
    return weight;
  }
  return from < to
    ? mul(convert(type, weight), build.constant(type, to / from))
    : convert(type, div(weight, build.constant(weight.type, from / to)));
}

function unsignedLerp(zero: Expr, one: Expr, weight: Expr, call: Call): Expr {
  const wide = widerType(zero.type, call);
  const whole = build.constant(wide, greatest(zero.type));
  const share = convert(wide, integerWeight(zero.type, weight));
  const sum = add(mul(convert(wide, zero), sub(whole, share)), mul(convert(wide, one), share));
  return convert(zero.type, div(add(sum, build.constant(wide, greatest(zero.type) / 2n)), whole));
}

function floatLerp(zero: Expr, one: Expr, weight: Expr): Expr {
  const { type } = zero;
  const share = isFloat(weight.type)
    ? convert(type, weight)
    : div(convert(type, weight), build.constant(type, greatest(weight.type)));
  return add(mul(zero, sub(build.constant(type, 1), share)), mul(one, share));
}

export function lerp(call: Call): Expr {
  const [first, second, weight] = exprArguments(call, 3);
  const [zero = first, one = second] = unify(
    [first, second],
    "The first two arguments of lerp",
    call,
  );
  if (isSigned(weight.type)) {
    call.refuse(
      "lerp-weight",
      `The weight of lerp must be a float or unsigned, but it is ${typeName(weight.type)}. Cast it.`,
    );
  }
  if (isFloat(zero.type)) {
    return floatLerp(zero, one, weight);
  }
  if (zero.type === "bool") {
    const half = isFloat(weight.type) ? 0.5 : greatest(weight.type) / 2n;
    return build.select(build.gt(weight, build.constant(weight.type, half)), one, zero);
  }
  if (!isSigned(zero.type)) {
    return unsignedLerp(zero, one, weight, call);
  }
  // Signed values are moved into the unsigned range and back, so that they round the same way.
  const unsigned = toUnsigned(zero.type);
  const bias = convert(unsigned, typeLimit(zero.type, "min"));
  const moved = (value: Expr): Expr => add(convert(unsigned, value), bias);
  return convert(zero.type, sub(unsignedLerp(moved(zero), moved(one), weight, call), bias));
}

function pair(call: Call): [Expr, Expr] {
  call.expectCount(2);
  return operands(call.args[0], call.args[1], call);
}

function integerPair(call: Call): [Expr, Expr] {
  const [a, b] = matchTypes(...pair(call));
  return [requireInteger(a, call), b];
}

function widening(op: BinaryOp): (call: Call) => Expr {
  return (call) => {
    const [left, right] = pair(call);
    const [a, b] = matchTypes(widen(left, call), widen(right, call));
    const type = op === "sub" && !isFloat(a.type) ? integerType(true, bitsOf(a.type)) : a.type;
    return build.binary(op, convert(type, a), convert(type, b));
  };
}

function widenRight(op: BinaryOp): (call: Call) => Expr {
  return (call) => {
    const [a, b] = pair(call);
    return build.binary(op, a, convert(a.type, b));
  };
}

function half(value: Expr): Expr {
  return build.binary("shr", value, build.constant(value.type, 1));
}

export function saturatingAdd(a: Expr, b: Expr): Expr {
  const [least, most] = [typeLimit(a.type, "min"), typeLimit(a.type, "max")];
  if (!isSigned(a.type)) {
    return add(build.min(a, sub(most, b)), b);
  }
  return add(build.clamp(a, sub(least, build.min(b, 0)), sub(most, build.max(b, 0))), b);
}

function saturatingSub(a: Expr, b: Expr): Expr {
  const [least, most] = [typeLimit(a.type, "min"), typeLimit(a.type, "max")];
  if (!isSigned(a.type)) {
    return sub(build.max(a, b), b);
  }
  return sub(build.clamp(a, add(least, build.max(b, 0)), add(most, build.min(b, 0))), b);
}

/** Shifts right, and adds the last bit that was shifted out. */
function roundingShiftRight(value: Expr, count: Expr, call: Call): Expr {
  const truncated = shift("shr", value, count, call);
  if (count.kind === "const" && count.value <= 0) {
    return truncated;
  }
  const oneLess =
    count.kind === "const"
      ? build.constant(count.type, Number(count.value) - 1)
      : sub(build.max(count, 1), 1);
  const rounded = add(truncated, build.and(shift("shr", value, oneLess, call), 1));
  return count.kind === "const" ? rounded : build.select(build.gt(count, 0), rounded, truncated);
}

function shiftArguments(call: Call): [Expr, Expr] {
  call.expectCount(2);
  return shiftOperands(call.args[0], call.args[1], call);
}

function wideningShift(op: "shl" | "shr"): (call: Call) => Expr {
  return (call) => {
    const [value, count] = shiftArguments(call);
    return shift(op, widen(value, call), count, call);
  };
}

function multiplyAndShift(rounds: boolean): (call: Call) => Expr {
  return (call) => {
    call.expectCount(3);
    const [a, b] = integerPair(call.withArgs(call.args.slice(0, 2)));
    const [, count] = shiftOperands(call.args[0], call.args[2], call);
    const product = mul(widen(a, call), widen(b, call));
    const result = rounds
      ? roundingShiftRight(product, count, call)
      : shift("shr", product, count, call);
    return saturate(a.type, result);
  };
}

function onIntegers(make: (a: Expr, b: Expr) => Expr): (call: Call) => Expr {
  return (call) => make(...integerPair(call));
}

export const FIXED_POINT: ExprFunctions = {
  widening_add: widening("add"),
  widening_sub: widening("sub"),
  widening_mul: widening("mul"),
  widen_right_add: widenRight("add"),
  widen_right_sub: widenRight("sub"),
  widen_right_mul: widenRight("mul"),
  widening_shift_left: wideningShift("shl"),
  widening_shift_right: wideningShift("shr"),
  rounding_shift_right: (call) => roundingShiftRight(...shiftArguments(call), call),
  rounding_shift_left: (call) => {
    const [value, count] = shiftArguments(call);
    return isSigned(count.type)
      ? roundingShiftRight(value, negate(count), call)
      : shift("shl", value, count, call);
  },
  saturating_add: onIntegers(saturatingAdd),
  saturating_sub: onIntegers(saturatingSub),
  halving_add: onIntegers((a, b) => add(build.and(a, b), half(build.binary("xor", a, b)))),
  rounding_halving_add: onIntegers((a, b) => sub(build.or(a, b), half(build.binary("xor", a, b)))),
  halving_sub: onIntegers((a, b) =>
    sub(sub(half(a), half(b)), build.and(build.and(build.not(a), b), 1)),
  ),
  rounding_halving_sub: onIntegers((a, b) =>
    add(sub(half(a), half(b)), build.and(build.and(a, build.not(b)), 1)),
  ),
  mul_shift_right: multiplyAndShift(false),
  rounding_mul_shift_right: multiplyAndShift(true),
};
