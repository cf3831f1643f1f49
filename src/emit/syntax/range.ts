// What values an integer can have, as far as its own operands show. The printer uses this to leave
// out casts, masks and guards that would change nothing.

import type { BinaryOp } from "../../ir/expr.ts";
import { integerRange, type ScalarType } from "../../ir/type.ts";

/** Both ends are included. */
export type Range = readonly [bigint, bigint];

export function isWithin(inner: Range, outer: Range): boolean {
  return inner === outer || (inner[0] >= outer[0] && inner[1] <= outer[1]);
}

export function fits(range: Range, type: ScalarType): boolean {
  return isWithin(range, integerRange(type));
}

/** The range after wrapping into the type. */
export function wrapped(range: Range, type: ScalarType): Range {
  return fits(range, type) ? range : integerRange(type);
}

export function includes(range: Range, value: bigint): boolean {
  return range[0] <= value && value <= range[1];
}

function least(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

function greatest(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}

export function union(a: Range, b: Range): Range {
  return [least(a[0], b[0]), greatest(a[1], b[1])];
}

function corners(a: Range, b: Range, apply: (a: bigint, b: bigint) => bigint): Range {
  const values = [apply(a[0], b[0]), apply(a[0], b[1]), apply(a[1], b[0]), apply(a[1], b[1])];
  return [values.reduce(least), values.reduce(greatest)];
}

function magnitude(range: Range): bigint {
  return greatest(-range[0], range[1]);
}

/** The narrowest run of two's complement bits that holds both. */
function bitRange(a: Range, b: Range): Range {
  const both = union(a, b);
  const limit = 1n << BigInt(greatest(-both[0] - 1n, both[1]).toString(2).length);
  return [both[0] < 0n ? -limit : 0n, limit - 1n];
}

function largestRest(divisor: Range): bigint {
  return greatest(magnitude(divisor) - 1n, 0n);
}

function quotientRange(a: Range, b: Range): Range {
  if (b[0] <= 0n) {
    return a[0] >= 0n && b[0] === 0n ? [0n, a[1]] : [-magnitude(a), magnitude(a)];
  }
  const [low, high] = corners(a, b, (x, y) => x / y);
  return [a[0] < 0n ? greatest(low - 1n, a[0]) : low, high];
}

/** The range of the exact result, before any wrapping. Shift counts must be within the width. */
export function binaryRange(op: BinaryOp, a: Range, b: Range): Range {
  switch (op) {
    case "add":
      return [a[0] + b[0], a[1] + b[1]];
    case "sub":
      return [a[0] - b[1], a[1] - b[0]];
    case "mul":
      return corners(a, b, (x, y) => x * y);
    case "div":
    case "quot":
      return quotientRange(a, b);
    case "mod":
      return [0n, largestRest(b)];
    case "rem":
      return [a[0] < 0n ? -largestRest(b) : 0n, largestRest(b)];
    case "min":
      return [least(a[0], b[0]), least(a[1], b[1])];
    case "max":
      return [greatest(a[0], b[0]), greatest(a[1], b[1])];
    case "and": {
      const limits = [a, b].filter((range) => range[0] >= 0n).map((range) => range[1]);
      return limits.length > 0 ? [0n, limits.reduce(least)] : bitRange(a, b);
    }
    case "or":
    case "xor":
      return bitRange(a, b);
    case "shl":
      return corners(a, b, (x, y) => x << y);
    case "shr":
      return corners(a, b, (x, y) => x >> y);
  }
}
