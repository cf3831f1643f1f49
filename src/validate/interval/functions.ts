// The float functions on intervals. Each allowance is at least OpenCL 1.2's. For exp, log and pow it
// is WGSL's looser one, which also covers Halide's own polynomials.

import { MATH_FUNCTIONS } from "../../ir/arithmetic.ts";
import { nth } from "../../ir/assert.ts";
import type { MathFunction } from "../../ir/expr.ts";
import {
  absolute,
  add,
  ceilingOf,
  floorOf,
  multiply,
  type Precision,
  rounded,
  stepped,
} from "./float.ts";
import { isFlipped, isUnknown, UNKNOWN, type Value } from "./value.ts";

interface Range {
  readonly low: number;
  readonly high: number;
}

/** The true results over some arguments, and how far a device may be from them. */
interface Estimate extends Range {
  readonly ulps: number;
  /** An error that does not shrink with the result, in ulps of 1. */
  readonly slack?: number;
}

type Estimator = (x: Range, y: Range) => Estimate;

const UNBOUNDED: Estimate = { low: -Infinity, high: Infinity, ulps: 0 };

function spanning(values: readonly number[], ulps: number): Estimate {
  return { low: Math.min(...values), high: Math.max(...values), ulps };
}

function sizeOf({ low, high }: Range): number {
  return Math.max(-low, high);
}

function monotonic(name: MathFunction, ulps: number): (x: Range) => Estimate {
  return ({ low, high }) => spanning([MATH_FUNCTIONS[name](low), MATH_FUNCTIONS[name](high)], ulps);
}

/** The slope is at most 1. Reducing the argument costs an error in proportion to its size. */
function wave(name: MathFunction): Estimator {
  return (x) => {
    const middle = MATH_FUNCTIONS[name]((x.low + x.high) / 2);
    const radius = (x.high - x.low) / 2 + Number.MIN_VALUE;
    const [low, high] = [Math.max(middle - radius, -1), Math.min(middle + radius, 1)];
    return { low, high, ulps: 4, slack: sizeOf(x) };
  };
}

function tangent(x: Range): Estimate {
  const hasPole = x.high - x.low > 1 || Math.tan(x.low) > Math.tan(x.high);
  return hasPole ? UNBOUNDED : monotonic("tan", 5)(x);
}

function logarithm(x: Range): Estimate {
  return { ...monotonic("log", 3)(x), slack: x.high >= 0.5 && x.low <= 2 ? 4 : 0 };
}

function corners(name: MathFunction, x: Range, y: Range): number[] {
  return [x.low, x.high].flatMap((a) => [y.low, y.high].map((b) => MATH_FUNCTIONS[name](a, b)));
}

function power(x: Range, y: Range): Estimate {
  const isWholeExponent = y.low === y.high && Number.isInteger(y.low);
  if (x.low < 0 && !isWholeExponent) {
    return UNBOUNDED;
  }
  const results = corners("pow", x, y);
  if (x.low < 0 && x.high > 0) {
    results.push(0 ** y.low);
  }
  // As exp(y * log(x)): the logarithm's error is multiplied by y, and becomes a relative one.
  const logs = results.filter((result) => result !== 0).map((result) => Math.log(Math.abs(result)));
  return spanning(results, 16 + 4 * sizeOf(y) + 6 * Math.max(0, ...logs.map(Math.abs)));
}

/** On the negative x axis the angle jumps, and the sign of a zero decides which way. */
function angle(y: Range, x: Range): Estimate {
  const isOnCut = y.low <= 0 && y.high >= 0 && x.low <= 0;
  return spanning(isOnCut ? [-Math.PI, Math.PI] : corners("atan2", y, x), 6);
}

type Rounding = "floor" | "ceil" | "round" | "trunc";

const ESTIMATORS: Readonly<Record<Exclude<MathFunction, Rounding | "fma">, Estimator>> = {
  sqrt: monotonic("sqrt", 4.5),
  exp: (x) => monotonic("exp", 3 + 2 * sizeOf(x))(x),
  log: logarithm,
  pow: power,
  sin: wave("sin"),
  cos: wave("cos"),
  tan: tangent,
  asin: monotonic("asin", 4),
  acos: monotonic("acos", 4),
  atan: monotonic("atan", 5),
  atan2: angle,
  sinh: monotonic("sinh", 4),
  cosh: monotonic("cosh", 4),
  tanh: monotonic("tanh", 5),
  asinh: monotonic("asinh", 4),
  acosh: monotonic("acosh", 4),
  atanh: monotonic("atanh", 5),
};

export function applyFunction(
  precision: Precision,
  name: MathFunction,
  args: readonly Value[],
): Value {
  const first = nth(args, 0);
  if (args.some(isUnknown)) {
    return UNKNOWN;
  }
  if (name === "floor" || name === "ceil" || name === "round" || name === "trunc") {
    return stepped(first, MATH_FUNCTIONS[name]);
  }
  if (name === "fma") {
    return add(precision, multiply(precision, first, nth(args, 1)), nth(args, 2));
  }
  const ranges = (name === "cosh" ? [absolute(first)] : args).map((arg) => ({
    low: floorOf(precision, arg),
    high: ceilingOf(precision, arg),
  }));
  const { low, high, ulps, slack = 0 } = ESTIMATORS[name](nth(ranges, 0), nth(ranges, -1));
  const error = slack * precision.ulp;
  const flipped = args.some(isFlipped) || (name === "atan2" && high - low > Math.PI);
  // One more ulp is for this machine's own library.
  return rounded(precision, low - error, high + error, ulps + 1, flipped);
}
