// The operations of OpenCL C that the IR's arithmetic does not have.

import { evaluateCast, evaluateReinterpret, roundToEven } from "../../ir/arithmetic.ts";
import { integerRange, type Scalar, type ScalarType } from "../../ir/type.ts";
import type { Rounding } from "../../opencl/tree.ts";

export const ROUNDINGS: Readonly<Record<Rounding, (value: number) => number>> = {
  rte: roundToEven,
  rtz: Math.trunc,
  rtp: Math.ceil,
  rtn: Math.floor,
};

/** In double precision. */
export const EXTRA_FUNCTIONS = {
  cbrt: Math.cbrt,
  exp2: (x: number): number => 2 ** x,
  expm1: Math.expm1,
  log2: Math.log2,
  log1p: Math.log1p,
  hypot: Math.hypot,
  fmod: (x: number, y: number): number => x % y,
  // C's pow(1, anything) and pow(-1, infinity) are 1, where JavaScript's are NaN.
  pow: (x: number, y: number): number =>
    x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y,
  ldexp,
} as const;

/** In three steps, because 2 to the whole exponent may lie outside the doubles. */
function ldexp(x: number, exponent: number): number {
  const whole = Math.max(-2200, Math.min(exponent, 2200));
  const third = Math.trunc(whole / 3);
  return x * 2 ** third * 2 ** third * 2 ** (whole - 2 * third);
}

/** The function that converts between integers with saturation. */
export function saturator(to: ScalarType, from: ScalarType): (value: Scalar) => Scalar {
  const [low, high] = integerRange(to);
  return (value) => {
    const limit = value < low ? low : high;
    return evaluateCast(to, from, value < low || value > high ? limit : value);
  };
}

/** The function that converts to a float, rounding in one direction. */
export function directedRounder(
  to: ScalarType,
  from: ScalarType,
  rounding: Rounding,
): (value: Scalar) => Scalar {
  const bits = to === "f32" ? "i32" : "i64";
  return (value) => {
    const nearest = evaluateCast(to, from, value);
    const goesDown = rounding === "rtn" || (rounding === "rtz" && value > 0);
    if (!(goesDown ? nearest > value : nearest < value)) {
      return nearest;
    }
    // Neighbouring floats of one sign have neighbouring bit patterns.
    const step = goesDown === value > 0 ? -1n : 1n;
    const pattern = BigInt(evaluateReinterpret(bits, to, nearest)) + step;
    return evaluateReinterpret(to, bits, evaluateCast(bits, "i64", pattern));
  };
}
