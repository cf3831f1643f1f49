// Integer and bool operations on values that are not all certain. Where nothing tighter is known,
// the result is the whole type.

import { evaluateBinary, evaluateCall, wrap } from "../../ir/arithmetic.ts";
import { nth } from "../../ir/assert.ts";
import type { BinaryOp, Intrinsic } from "../../ir/expr.ts";
import { bitsOf, integerRange, type ScalarType, toUnsigned } from "../../ir/type.ts";
import {
  between,
  extremes,
  highOf,
  hull,
  isFlipped,
  lowOf,
  pointsOf,
  UNKNOWN,
  type Value,
} from "./value.ts";

type Ends = readonly [bigint, bigint];

/** Halide leaves overflow of these types undefined. */
export function canOverflow(type: ScalarType, op: BinaryOp): boolean {
  return (type === "i32" || type === "i64") && (op === "add" || op === "sub" || op === "mul");
}

function endsOf(value: Value): Ends {
  return [BigInt(lowOf(value)), BigInt(highOf(value))];
}

/** Wraps true results into a type. */
function wrapped(type: ScalarType, [low, high]: Ends, flipped: boolean): Value {
  const [first, last] = [wrap(type, low), wrap(type, high)];
  if (BigInt(last) - BigInt(first) === high - low) {
    return between(first, last, flipped);
  }
  const [least, greatest] = integerRange(type);
  return between(wrap(type, least), wrap(type, greatest), flipped);
}

/** The bits below the highest one in which the ends differ. */
function varyingBits([low, high]: Ends): bigint {
  return low === high ? 0n : (1n << BigInt((low ^ high).toString(2).length)) - 1n;
}

function bitwiseEnds(op: BinaryOp, type: ScalarType, a: Ends, b: Ends): Ends {
  if (a[0] < 0n !== a[1] < 0n || b[0] < 0n !== b[1] < 0n) {
    const mask = [a, b].find(([low]) => low >= 0n);
    return op === "and" && mask ? [0n, mask[1]] : integerRange(type);
  }
  // Each operand lies between the number with its varying bits clear and that with them set.
  const [aBits, bBits] = [varyingBits(a), varyingBits(b)];
  const [aClear, aSet, bClear, bSet] = [a[0] & ~aBits, a[0] | aBits, b[0] & ~bBits, b[0] | bBits];
  if (op === "xor") {
    return [(aClear ^ bClear) & ~(aBits | bBits), (aClear ^ bClear) | aBits | bBits];
  }
  return op === "and" ? [aClear & bClear, aSet & bSet] : [aClear | bClear, aSet | bSet];
}

/** Bounds the true results, before any wrapping. */
function binaryEnds(op: BinaryOp, type: ScalarType, a: Ends, b: Ends): Ends {
  const corners = (apply: (x: bigint, y: bigint) => bigint): Ends =>
    extremes(a.flatMap((x) => b.map((y) => apply(x, y))));
  const exactly = (x: bigint, y: bigint): bigint => BigInt(evaluateBinary(op, type, x, y));
  const isCountInRange = b[0] >= 0n && b[1] < bitsOf(type);
  switch (op) {
    case "add":
      return corners((x, y) => x + y);
    case "sub":
      return corners((x, y) => x - y);
    case "mul":
      return corners((x, y) => x * y);
    case "min":
    case "max":
      return corners(exactly);
    case "div":
    case "quot":
      return b[0] > 0n || b[1] < -1n ? corners(exactly) : integerRange(type);
    case "mod":
    case "rem": {
      if (b[0] === b[1] && exactly(a[1], b[0]) - exactly(a[0], b[0]) === a[1] - a[0]) {
        return corners(exactly);
      }
      const [, divisor] = extremes([-b[0], b[1], 1n]);
      return [op === "rem" && a[0] < 0n ? 1n - divisor : 0n, divisor - 1n];
    }
    case "shl":
      return isCountInRange ? corners((x, y) => x << y) : integerRange(type);
    case "shr":
      return isCountInRange ? corners(exactly) : integerRange(type);
    default:
      return bitwiseEnds(op, type, a, b);
  }
}

export function integerBinary(op: BinaryOp, type: ScalarType, a: Value, b: Value): Value {
  const decisive = op === "and" ? 0 : 1;
  if (type === "bool" && (op === "and" || op === "or") && (a === decisive || b === decisive)) {
    return decisive;
  }
  if (a === UNKNOWN || b === UNKNOWN) {
    return UNKNOWN;
  }
  const [low, high] = binaryEnds(op, type, endsOf(a), endsOf(b));
  const [least, greatest] = integerRange(type);
  if (canOverflow(type, op) && (low < least || high > greatest)) {
    return UNKNOWN;
  }
  return wrapped(type, [low, high], isFlipped(a) || isFlipped(b));
}

/** `type` is the operands' type. */
export function integerCall(name: Intrinsic, type: ScalarType, args: readonly Value[]): Value {
  if (args.includes(UNKNOWN)) {
    return UNKNOWN;
  }
  const flipped = args.some(isFlipped);
  const [low, high] = endsOf(nth(args, 0));
  if (name === "not") {
    return wrapped(type, [~high, ~low], flipped);
  }
  if (name === "abs" || name === "absd") {
    const [from, to] = endsOf(args[1] ?? 0);
    const [, nearest] = extremes([low - to, from - high, 0n]);
    return wrapped(toUnsigned(type), [nearest, extremes([high - from, to - low])[1]], flipped);
  }
  const counts = pointsOf(args)?.map((point) => evaluateCall(name, type, point));
  return counts ? hull(counts, flipped) : wrapped(type, [0n, BigInt(bitsOf(type))], flipped);
}

/** To an integer type other than bool. It serves for a reinterpretation too. */
export function integerCast(to: ScalarType, value: Value): Value {
  return value === UNKNOWN ? UNKNOWN : wrapped(to, endsOf(value), isFlipped(value));
}
