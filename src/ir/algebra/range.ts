// Constant bounds on a node's value, from those of its operands. int32 and int64 are assumed not to
// overflow, so an end that passes their limits is only unknown. Narrower and unsigned types wrap.

import { defined, nth } from "../assert.ts";
import type { Binary, Call, Expr } from "../expr.ts";
import type { Range } from "../notes.ts";
import { bitsOf, isFloat, isSigned, SCALAR_TYPES, type ScalarType } from "../type.ts";

export type { Range };

export const ANYTHING: Range = { low: -Infinity, high: Infinity };

/** Whether arithmetic in the type may be treated as arithmetic on plain numbers. */
export function neverWraps(type: ScalarType): boolean {
  return type === "i32" || type === "i64" || isFloat(type);
}

function wholeRange(type: ScalarType): Range {
  if (neverWraps(type)) {
    return ANYTHING;
  }
  const count = 2 ** bitsOf(type);
  if (isSigned(type)) {
    return { low: -count / 2, high: count / 2 - 1 };
  }
  return { low: 0, high: type === "u64" ? Infinity : count - 1 };
}

function exactLimits(type: ScalarType): Range {
  const count = 2 ** Math.min(53, bitsOf(type) - (isSigned(type) ? 1 : 0));
  return { low: isSigned(type) ? -count : 0, high: count - 1 };
}

function tabulate(rangeOf: (type: ScalarType) => Range): (type: ScalarType) => Range {
  const ranges = new Map(SCALAR_TYPES.map((type) => [type, rangeOf(type)]));
  const ofIndex = rangeOf("i32");
  return (type) => (type === "i32" ? ofIndex : defined(ranges.get(type)));
}

export const typeRange = tabulate(wholeRange);

/** Doubles count exactly only up to 2^53. */
const limitsOf = tabulate(exactLimits);

/** Whether the type holds every value of the range. */
export function fitsType({ low, high }: Range, type: ScalarType): boolean {
  const limits = limitsOf(type);
  return low >= limits.low && high <= limits.high;
}

function fit(range: Range, type: ScalarType): Range {
  if (fitsType(range, type)) {
    return range;
  }
  if (!neverWraps(type)) {
    return typeRange(type);
  }
  const { low, high } = range;
  if (high === Infinity && fitsType({ low, high: low }, type)) {
    return range;
  }
  return low === -Infinity && fitsType({ low: high, high }, type) ? range : ANYTHING;
}

function hull(...values: number[]): Range {
  return { low: Math.min(...values), high: Math.max(...values) };
}

/** Zero times an unknown end is zero. */
function times(x: number, y: number): number {
  return x === 0 || y === 0 ? 0 : x * y;
}

function product(a: Range, b: Range): Range {
  const first = times(a.low, b.low);
  const second = times(a.low, b.high);
  const third = times(a.high, b.low);
  const last = times(a.high, b.high);
  return { low: Math.min(first, second, third, last), high: Math.max(first, second, third, last) };
}

function largestMagnitude({ low, high }: Range): number {
  return Math.max(-low, high);
}

function quotient(a: Range, b: Range, round: (value: number) => number): Range {
  if (b.low === b.high && b.low > 0) {
    return { low: round(a.low / b.low), high: round(a.high / b.low) };
  }
  const largest = largestMagnitude(a);
  return { low: a.low >= 0 && b.low >= 0 ? 0 : -largest, high: largest };
}

function bitwise(op: "and" | "or" | "xor", a: Range, b: Range): Range {
  if (op === "and" && (a.low >= 0 || b.low >= 0)) {
    return {
      low: 0,
      high: Math.min(a.low >= 0 ? a.high : Infinity, b.low >= 0 ? b.high : Infinity),
    };
  }
  if (a.low < 0 || b.low < 0) {
    return ANYTHING;
  }
  return { low: 0, high: 2 ** Math.ceil(Math.log2(Math.max(a.high, b.high) + 1)) - 1 };
}

/** What a shift multiplies or divides by. */
function shiftFactor(count: Range, type: ScalarType): Range {
  const isUnmasked = count.low >= 0 && count.high < bitsOf(type);
  return isUnmasked ? hull(2 ** count.low, 2 ** count.high) : hull(1, 2 ** bitsOf(type));
}

/** The range of an integer operation's result before any wrapping. */
export function unwrappedRange({ op, type }: Binary, a: Range, b: Range): Range {
  switch (op) {
    case "add":
      return { low: a.low + b.low, high: a.high + b.high };
    case "sub":
      return { low: a.low - b.high, high: a.high - b.low };
    case "mul":
      return product(a, b);
    case "div":
      return quotient(a, b, Math.floor);
    case "quot":
      return quotient(a, b, Math.trunc);
    case "mod":
    case "rem": {
      const high = Math.max(0, largestMagnitude(b) - 1);
      if (a.low >= 0) {
        return { low: 0, high: Math.min(high, a.high) };
      }
      return { low: op === "mod" ? 0 : -high, high };
    }
    case "min":
      return { low: Math.min(a.low, b.low), high: Math.min(a.high, b.high) };
    case "max":
      return { low: Math.max(a.low, b.low), high: Math.max(a.high, b.high) };
    case "shl":
      return product(a, shiftFactor(b, type));
    case "shr":
      return quotient(a, shiftFactor(b, type), Math.floor);
    default:
      return bitwise(op, a, b);
  }
}

function callRange(expr: Call, rangeOf: (expr: Expr) => Range): Range {
  const first = rangeOf(nth(expr.args, 0));
  switch (expr.name) {
    case "abs":
      return {
        low: 0,
        high: Math.min(
          largestMagnitude(first),
          isSigned(nth(expr.args, 0).type) ? 2 ** (bitsOf(expr.type) - 1) : Infinity,
        ),
      };
    case "absd": {
      const second = rangeOf(nth(expr.args, 1));
      return { low: 0, high: Math.max(first.high - second.low, second.high - first.low) };
    }
    case "popcount":
    case "clz":
    case "ctz":
      return { low: 0, high: bitsOf(expr.type) };
    case "promiseClamped":
      return first;
    default:
      return ANYTHING;
  }
}

/** For any node but a variable. A vector's range covers all its lanes. Floats have none. */
export function nodeRange(expr: Expr, rangeOf: (expr: Expr) => Range): Range {
  if (isFloat(expr.type)) {
    return ANYTHING;
  }
  switch (expr.kind) {
    case "const": {
      const value = Number(expr.value);
      return fit({ low: value, high: value }, expr.type);
    }
    case "cast": {
      const range = rangeOf(expr.value);
      return fitsType(range, expr.type) ? range : typeRange(expr.type);
    }
    case "binary":
      return fit(unwrappedRange(expr, rangeOf(expr.a), rangeOf(expr.b)), expr.type);
    case "select": {
      const [a, b] = [rangeOf(expr.ifTrue), rangeOf(expr.ifFalse)];
      return hull(a.low, a.high, b.low, b.high);
    }
    case "call":
      return fit(callRange(expr, rangeOf), expr.type);
    case "vector":
      return hull(...expr.elements.map(rangeOf).flatMap(({ low, high }) => [low, high]));
    case "effect":
    case "lane":
      return rangeOf(expr.value);
    default:
      return typeRange(expr.type);
  }
}
