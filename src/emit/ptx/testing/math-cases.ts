// Arguments on which to test each math function, and how far from JavaScript's its results may be.

import { MATH_FUNCTIONS, wrap } from "../../../ir/arithmetic.ts";
import type { ScalarType } from "../../../ir/type.ts";

/** In units of the last place. For float64 that includes the error of JavaScript's own functions. */
export const ALLOWED_ULPS = {
  exp: 1,
  log: 1,
  pow: 2,
  sin: 2,
  cos: 2,
  tan: 3,
  asin: 3,
  acos: 3,
  atan: 2,
  atan2: 2,
  sinh: 2,
  cosh: 2,
  tanh: 3,
  asinh: 3,
  acosh: 3,
  atanh: 3,
};

/** OpenCL's limit. A power near overflow multiplies the logarithm's error by 700. */
export const ALLOWED_ULPS_OF_DOUBLE_POW = 16;

const EDGES = [
  0,
  0.5,
  1,
  2,
  3,
  10,
  88.7,
  89.4,
  103,
  709.7,
  710.4,
  744,
  Math.PI / 2,
  Math.PI,
  1e-45,
  5e-324,
  3.4e38,
  1.7e308,
  Infinity,
  Number.NaN,
].flatMap((x) => [x, -x]);

/** Each edge or pair of edges, and then `count` random ones of all sizes. */
export function argumentsFor(name: string, type: ScalarType, count: number): number[][] {
  let state = 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const pick = (index: number) => {
    const exponents = [0, 3, 8, 32, type === "f32" ? 127 : 1023][index % 5];
    return (2 * random() - 1) * 2 ** ((2 * random() - 1) * exponents) + (index % 7 === 0 ? 1 : 0);
  };
  const isBinary = name === "pow" || name === "atan2";
  const edges = isBinary ? EDGES.flatMap((x) => EDGES.map((y) => [x, y])) : EDGES.map((x) => [x]);
  const others = Array.from({ length: count }, (_, index) =>
    isBinary ? [pick(index), pick(Math.floor(index / 5))] : [pick(index)],
  );
  // The hardest powers are those of a base near 1 that almost overflow or vanish.
  const steep = Array.from({ length: name === "pow" ? count : 0 }, () => {
    const base = 0.5 + random();
    return [base, ((2 * random() - 1) * (type === "f32" ? 88 : 709)) / Math.log(base)];
  });
  return [...edges, ...others, ...steep].map((args) => args.map((x) => Number(wrap(type, x))));
}

/** C has pow(-1, infinity) as 1 too. */
function exactValue(name: string, args: number[]): number {
  const isOne = name === "pow" && args[0] === -1 && Math.abs(args[1]) === Infinity;
  return isOne ? 1 : MATH_FUNCTIONS[name](...args);
}

/** Infinity if NaN, an infinity or the sign of a zero is wrong. */
export function errorInUlps(
  name: string,
  type: ScalarType,
  args: number[],
  actual: number,
): number {
  const exact = exactValue(name, args);
  const rounded = Number(wrap(type, exact));
  if (!Number.isFinite(rounded) || !Number.isFinite(actual) || exact === 0) {
    return Object.is(actual, rounded) ? 0 : Infinity;
  }
  const [fractionBits, leastExponent] = type === "f32" ? [23, -126] : [52, -1022];
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(exact))), leastExponent);
  return Math.abs(actual - exact) / 2 ** (exponent - fractionBits);
}
