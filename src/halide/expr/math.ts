// The float functions. Those that Halide approximates by polynomials are the same polynomials here,
// so that results agree with Halide's to the last few bits.

import { nth } from "../../ir/assert.ts";
import * as build from "../../ir/build.ts";
import type { Expr, Intrinsic, MathFunction } from "../../ir/expr.ts";
import { isFloat, typeName } from "../../ir/type.ts";
import type { Call } from "../call.ts";
import { exprArguments } from "./expr-object.ts";
import { arithmetic } from "./operators.ts";
import { convert, isIntConstant, matchTypes, toFloat } from "./promote.ts";

export type ExprFunctions = Readonly<Record<string, (call: Call) => Expr>>;

const { add, sub, mul, div } = build;

const ONE_ARGUMENT: readonly MathFunction[] = [
  ...(["sqrt", "exp", "log", "floor", "ceil", "round", "trunc"] as const),
  ...(["sin", "cos", "tan", "asin", "acos", "atan"] as const),
  ...(["sinh", "cosh", "tanh", "asinh", "acosh", "atanh"] as const),
];

// Highest power first.
const LOG_TERMS = [
  0.0764031878918728, -0.162529610138743, 0.206252190406452, -0.251102610108929, 0.333204649083775,
  -0.499975133767898, 1, 0,
];
const EXP_TERMS = [
  0.0131435001278966, 0.036689651966521, 0.168738900854695, 0.499705145905624, 1, 1,
];
const LARGE_ERF_TERMS = [
  0.0000818502, -0.00000265, 0.0009353904, 0.0081960206, 0.0430054424, 0.0703310579, 1,
];
const SMALL_ERF_TERMS = [
  -0.0005553339, 0.0048937243, -0.0266849239, 0.1127890132, -0.376120724, 1.1283789803,
];

function float(value: number): Expr {
  return build.constant("f32", value);
}

/** Horner's rule on the even and the odd powers apart. */
function polynomial(x: Expr, terms: readonly number[]): Expr {
  const square = mul(x, x);
  const chain = (start: number): Expr => {
    let sum = float(nth(terms, start));
    for (let index = start + 2; index < terms.length; index += 2) {
      const term = nth(terms, index);
      sum = term === 0 ? mul(sum, square) : add(mul(sum, square), term);
    }
    return sum;
  };
  const oddStart = terms.length % 2;
  return add(mul(chain(oddStart), x), chain(1 - oddStart));
}

/** By repeated squaring, in the base's own type. */
function integerPower(base: Expr, exponent: number): Expr {
  if (exponent < 0) {
    return arithmetic("div", build.constant(base.type, 1), integerPower(base, -exponent));
  }
  if (exponent <= 1) {
    return exponent === 0 ? build.constant(base.type, 1) : base;
  }
  const half = integerPower(base, Math.floor(exponent / 2));
  const square = arithmetic("mul", half, half);
  return exponent % 2 === 0 ? square : arithmetic("mul", square, base);
}

/** The first operand decides between float32 and float64. */
function floatCall(name: MathFunction, first: Expr, second: Expr): Expr {
  const a = toFloat(first);
  return build.call(name, a, convert(a.type, second));
}

export function power(base: Expr, exponent: Expr): Expr {
  return exponent.kind === "const" && isIntConstant(exponent)
    ? integerPower(base, Number(exponent.value))
    : floatCall("pow", base, exponent);
}

function shifted(op: "shl" | "shr", value: Expr, count: number): Expr {
  return build.binary(op, value, build.int(count));
}

/** Splits the operand into a power of two and a factor between 0.75 and 1.5. */
function fastLog(x: Expr): Expr {
  const bits = build.reinterpret("i32", x);
  const mantissa = build.and(bits, 0x807fffff | 0);
  const biasedExponent = sub(build.int(127), shifted("shr", mantissa, 22));
  const exponent = sub(shifted("shr", bits, 23), biasedExponent);
  const reduced = build.reinterpret("f32", build.or(mantissa, shifted("shl", biasedExponent, 23)));
  return add(polynomial(sub(reduced, 1), LOG_TERMS), mul(convert("f32", exponent), Math.LN2));
}

function fastExp(x: Expr): Expr {
  const doublings = build.call("floor", div(x, Math.LN2));
  const rest = sub(x, mul(doublings, Math.LN2));
  const biasedExponent = build.clamp(add(convert("i32", doublings), 127), 0, 255);
  const scale = build.reinterpret("f32", shifted("shl", biasedExponent, 23));
  return mul(polynomial(rest, EXP_TERMS), scale);
}

function fastPow(call: Call): Expr {
  const [base, exponent] = exprArguments(call, 2);
  if (isIntConstant(exponent)) {
    return power(base, exponent);
  }
  const x = convert("f32", base);
  const result = fastExp(mul(fastLog(x), convert("f32", exponent)));
  return build.select(build.eq(x, 0), float(0), result);
}

function erf(x: Expr): Expr {
  const size = build.call("abs", x);
  const large = sub(float(1), integerPower(polynomial(size, LARGE_ERF_TERMS), -16));
  const small = mul(polynomial(mul(size, size), SMALL_ERF_TERMS), size);
  const sign = build.select(build.lt(x, 0), float(-1), float(1));
  return mul(sign, build.select(build.gt(size, 1), large, small));
}

function floatArgument(call: Call): Expr {
  return toFloat(exprArguments(call, 1)[0]);
}

function singleArgument(call: Call): Expr {
  const x = floatArgument(call);
  if (x.type !== "f32") {
    call.refuse("float32-needed", `${call.name} is for float32 only. Cast its argument to float.`);
  }
  return x;
}

function floatTest(name: Intrinsic): (call: Call) => Expr {
  return (call) => {
    const [x] = exprArguments(call, 1);
    if (!isFloat(x.type)) {
      call.refuse("float-needed", `${call.name} is for floats, but this is ${typeName(x.type)}.`);
    }
    return build.call(name, x);
  };
}

function fusedMultiplyAdd(call: Call): Expr {
  const [a, b, c] = exprArguments(call, 3);
  const { type } = matchTypes(matchTypes(a, b)[0], c)[0];
  const [x, y, z] = [convert(type, a), convert(type, b), convert(type, c)];
  return isFloat(type) ? build.call("fma", x, y, z) : arithmetic("add", arithmetic("mul", x, y), z);
}

export const MATH: ExprFunctions = {
  ...Object.fromEntries(
    ONE_ARGUMENT.map((name) => [name, (call: Call) => build.call(name, floatArgument(call))]),
  ),
  atan2: (call) => floatCall("atan2", ...exprArguments(call, 2)),
  pow: (call) => power(...exprArguments(call, 2)),
  hypot: (call) => {
    const [x, y] = exprArguments(call, 2);
    return build.call("sqrt", toFloat(arithmetic("add", integerPower(x, 2), integerPower(y, 2))));
  },
  fract: (call) => {
    const x = floatArgument(call);
    return sub(x, build.call("trunc", x));
  },
  fma: fusedMultiplyAdd,
  erf: (call) => erf(singleArgument(call)),
  is_nan: floatTest("isNan"),
  is_inf: floatTest("isInf"),
  is_finite: floatTest("isFinite"),
  fast_log: (call) => fastLog(singleArgument(call)),
  fast_exp: (call) => fastExp(singleArgument(call)),
  fast_pow: fastPow,
  fast_sin: (call) => build.call("sin", singleArgument(call)),
  fast_cos: (call) => build.call("cos", singleArgument(call)),
  fast_inverse: (call) => div(float(1), singleArgument(call)),
  fast_inverse_sqrt: (call) => div(float(1), build.call("sqrt", singleArgument(call))),
};
