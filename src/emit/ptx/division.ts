// Divides integers of 32 and 64 bits by constants, with multiplications and shifts. The assembler does
// not: its `div` takes some twenty instructions, even for a divisor of 2.

import type { Facts } from "../../ir/algebra/facts.ts";
import { add, and, binary, call, cast, constant, lt, mul, select, sub } from "../../ir/build.ts";
import type { Binary, Expr } from "../../ir/expr.ts";
import { bitsOf, integerRange, isSigned, toUnsigned } from "../../ir/type.ts";

const WORD = 1n << 32n;

function shiftedRight(value: Expr, count: number | bigint): Expr {
  return Number(count) === 0 ? value : binary("shr", value, constant(value.type, count));
}

function isPowerOfTwo(value: bigint): boolean {
  return (value & (value - 1n)) === 0n;
}

/** `x * factor >> shift` is `x / divisor` for every x up to `largest`. */
function reciprocal(
  divisor: bigint,
  largest: bigint,
  leastShift: bigint,
): [factor: bigint, shift: bigint] {
  for (let shift = leastShift; ; shift++) {
    const scale = 1n << shift;
    const factor = (scale + divisor - 1n) / divisor;
    if ((factor * divisor - scale) * largest < scale) {
      return [factor, shift];
    }
  }
}

/** `value` is unsigned and at most `largest`. Undefined if that needs a product of over 64 bits. */
function unsignedQuotient(value: Expr, largest: bigint, divisor: bigint): Expr | undefined {
  if (isPowerOfTwo(divisor)) {
    return shiftedRight(value, divisor.toString(2).length - 1);
  }
  if (largest >= WORD || divisor >= WORD) {
    return undefined;
  }
  const word = cast("u32", value);
  const [small, smallShift] = reciprocal(divisor, largest, 0n);
  if (small * largest < WORD && smallShift < 32n) {
    return cast(value.type, shiftedRight(mul(word, Number(small)), smallShift));
  }
  const [factor, shift] = reciprocal(divisor, largest, 32n);
  const wide = cast("u64", word);
  const high = shiftedRight(mul(wide, Number(factor % WORD)), 32);
  // The factor may have a 33rd bit.
  const quotient =
    factor < WORD
      ? shiftedRight(cast("u32", high), shift - 32n)
      : shiftedRight(add(high, wide), shift - 32n);
  return cast(value.type, quotient);
}

function quotientBy(
  divisor: bigint,
  value: Expr,
  roundsDown: boolean,
  facts: Facts,
): Expr | undefined {
  const { type } = value;
  const { low, high } = facts.rangeOf(value);
  const [lowest, highest] = integerRange(type);
  const divide = (size: Expr, largest: bigint): Expr | undefined => {
    const quotient = unsignedQuotient(cast(toUnsigned(type), size), largest, divisor);
    return quotient && cast(type, quotient);
  };
  if (low >= 0) {
    return divide(value, Number.isFinite(high) ? BigInt(high) : highest);
  }
  if (roundsDown) {
    // For a negative x, x / d is ~(~x / d).
    const sign = shiftedRight(value, bitsOf(type) - 1);
    const quotient = divide(binary("xor", value, sign), highest);
    return quotient && binary("xor", quotient, sign);
  }
  const size = divide(call("abs", value), -lowest);
  return size && select(lt(value, 0), sub(constant(type, 0), size), size);
}

/** For any of the four divisions. Undefined unless the divisor is a positive constant that suits. */
export function divisionByConstant({ op, a, b }: Binary, facts: Facts): Expr | undefined {
  const { low, high } = facts.rangeOf(b);
  if (low !== high || low <= 0) {
    return undefined;
  }
  const divisor = BigInt(low);
  const roundsDown = op === "div" || op === "mod";
  const isQuotient = op === "div" || op === "quot";
  if (isPowerOfTwo(divisor) && (roundsDown || !isSigned(a.type) || facts.rangeOf(a).low >= 0)) {
    return isQuotient ? shiftedRight(a, divisor.toString(2).length - 1) : and(a, low - 1);
  }
  const quotient = quotientBy(divisor, a, roundsDown, facts);
  return quotient && !isQuotient ? add(mul(quotient, -low), a) : quotient;
}
