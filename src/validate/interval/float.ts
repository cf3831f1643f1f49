// Float arithmetic on intervals. Each operation widens by its allowed error, which also covers a
// product that is fused into a sum. A sum widens by n * ulp * (sum of |term|), which covers any
// order. An operation that cannot round at all stays certain, so exact ties are still judged.

import type { ScalarType } from "../../ir/type.ts";
import { between, highOf, isFlipped, lowOf, type Sum, UNKNOWN, type Value } from "./value.ts";

export interface Precision {
  /** An upper bound on one unit in the last place, relative to the value. */
  readonly ulp: number;
  /** The least normal number. Devices may flush smaller ones to zero. */
  readonly tiny: number;
  readonly largest: number;
  /** Whole numbers up to this one are all exact. */
  readonly exactLimit: number;
}

const SINGLE: Precision = {
  ulp: 2 ** -23,
  tiny: 2 ** -126,
  largest: 2 ** 128 - 2 ** 104,
  exactLimit: 2 ** 24,
};

// The ulp is doubled, since the ends of the intervals are themselves rounded to doubles.
const DOUBLE: Precision = {
  ulp: 2 ** -51,
  tiny: 2 ** -1022,
  largest: Number.MAX_VALUE,
  exactLimit: 2 ** 53,
};

/** What OpenCL and WGSL allow, and the half by which the true quotient may be off a float. */
const DIVISION_ULPS = 3;

export function precisionOf(type: ScalarType): Precision {
  return type === "f32" ? SINGLE : DOUBLE;
}

/** The low end, which is 0 for a positive number that may be flushed. */
export function floorOf(precision: Precision, value: Value): number {
  const low = lowOf(value) as number;
  return low > 0 && low < precision.tiny ? 0 : low;
}

export function ceilingOf(precision: Precision, value: Value): number {
  const high = highOf(value) as number;
  return high < 0 && high > -precision.tiny ? 0 : high;
}

/** Widens true results by some ulps. Rounding never changes a sign. */
export function rounded(
  precision: Precision,
  low: number,
  high: number,
  ulps: number,
  flipped: boolean,
): Value {
  const { ulp, tiny, largest } = precision;
  const lower = low - Math.abs(low) * ulps * ulp - tiny;
  const upper = high + Math.abs(high) * ulps * ulp + tiny;
  if (!(lower >= -largest && upper <= largest)) {
    return UNKNOWN;
  }
  return between(
    low >= 0 ? Math.max(lower, 0) : lower,
    high <= 0 ? Math.min(upper, 0) : upper,
    flipped,
  );
}

/** Whether a number is 0 or a normal float32. The product of two such is exact in a double. */
function isShort(value: number): boolean {
  const size = Math.abs(value);
  return Math.fround(value) === value && (size === 0 || (size >= SINGLE.tiny && size < Infinity));
}

const FLOAT_BITS = new Float32Array(1);
const INTEGER_BITS = new Int32Array(FLOAT_BITS.buffer);

/** The greatest power of two that divides a short number. */
function grainOf(value: number): number {
  if (value === 0) {
    return Infinity;
  }
  FLOAT_BITS[0] = value;
  const significand = ((INTEGER_BITS[0] ?? 0) & 0x7fffff) | 0x800000;
  return (Math.abs(value) / significand) * (significand & -significand);
}

/** Gathers the terms of a sum in place, which spares an object for each operand. */
class Terms implements Sum {
  terms = 0;
  // The sum of no terms. Unlike 0, it also has the engine keep these fields as doubles.
  low = -0;
  high = -0;
  magnitude = -0;
  grain = Infinity;

  include(precision: Precision, value: Value, isNegated: boolean): void {
    const sum = typeof value === "object" ? value.sum : undefined;
    const low = sum ? sum.low : floorOf(precision, value);
    const high = sum ? sum.high : ceilingOf(precision, value);
    this.low += isNegated ? -high : low;
    this.high += isNegated ? -low : high;
    if (sum) {
      this.terms += sum.terms;
      this.magnitude += sum.magnitude;
      this.grain = Math.min(this.grain, sum.grain);
    } else {
      this.terms += 1;
      this.magnitude += Math.max(-low, high);
      this.grain = low === high && isShort(low) ? Math.min(this.grain, grainOf(low)) : 0;
    }
  }
}

export function negate(precision: Precision, value: Value): Value {
  if (typeof value !== "object") {
    return -value;
  }
  if (value === UNKNOWN) {
    return value;
  }
  const sum = value.sum && new Terms();
  sum?.include(precision, value, true);
  return { low: -value.high, high: -value.low, isFlipped: value.isFlipped, sum };
}

function combine(precision: Precision, a: Value, b: Value, subtracts: boolean): Value {
  const sum = new Terms();
  sum.include(precision, a, false);
  sum.include(precision, b, subtracts);
  // Two terms have only one order, so only their result needs to fit.
  const largest = sum.terms === 2 ? Math.abs(sum.low) : sum.magnitude;
  const isExact = sum.grain >= precision.tiny && largest < sum.grain * precision.exactLimit;
  const error = isExact ? 0 : sum.terms * (precision.ulp * sum.magnitude + precision.tiny);
  if (!(sum.magnitude + error <= precision.largest)) {
    return UNKNOWN;
  }
  const isPositive = sum.low >= 0 && lowOf(a) >= 0 && (subtracts ? highOf(b) <= 0 : lowOf(b) >= 0);
  const isNegative =
    sum.high <= 0 && highOf(a) <= 0 && (subtracts ? lowOf(b) >= 0 : highOf(b) <= 0);
  return {
    low: isPositive ? Math.max(sum.low - error, 0) : sum.low - error,
    high: isNegative ? Math.min(sum.high + error, 0) : sum.high + error,
    isFlipped: isFlipped(a) || isFlipped(b),
    sum,
  };
}

export function add(precision: Precision, a: Value, b: Value): Value {
  return combine(precision, a, b, false);
}

export function subtract(precision: Precision, a: Value, b: Value): Value {
  return combine(precision, a, b, true);
}

export function multiply(precision: Precision, a: Value, b: Value): Value {
  const aLow = floorOf(precision, a);
  const aHigh = ceilingOf(precision, a);
  const bLow = floorOf(precision, b);
  const bHigh = ceilingOf(precision, b);
  const first = aLow * bLow;
  if (aLow === aHigh && bLow === bHigh && isShort(first) && isShort(aLow) && isShort(bLow)) {
    return first;
  }
  const last = aHigh * bHigh;
  const low = Math.min(first, aLow * bHigh, aHigh * bLow, last);
  const high = Math.max(first, aLow * bHigh, aHigh * bLow, last);
  // One interval times itself is a square.
  const least = a === b ? Math.max(low, 0) : low;
  return rounded(precision, least, high, 1, isFlipped(a) || isFlipped(b));
}

export function divide(precision: Precision, a: Value, b: Value): Value {
  const bLow = floorOf(precision, b);
  const bHigh = ceilingOf(precision, b);
  if (!(bLow > 0 || bHigh < 0)) {
    return UNKNOWN;
  }
  if (bLow === bHigh && isShort(bLow) && isShort(1 / bLow) && grainOf(bLow) === Math.abs(bLow)) {
    return multiply(precision, a, 1 / bLow);
  }
  const aLow = floorOf(precision, a);
  const aHigh = ceilingOf(precision, a);
  const low = Math.min(aLow / bLow, aLow / bHigh, aHigh / bLow, aHigh / bHigh);
  const high = Math.max(aLow / bLow, aLow / bHigh, aHigh / bLow, aHigh / bHigh);
  return rounded(precision, low, high, DIVISION_ULPS, isFlipped(a) || isFlipped(b));
}

export function absolute(value: Value): Value {
  if (value === UNKNOWN) {
    return value;
  }
  const [low, high] = [Number(lowOf(value)), Number(highOf(value))];
  return between(Math.max(low, -high, 0), Math.max(-low, high), isFlipped(value));
}

/** Applies a rising function to whole numbers, such as floor. One step between the ends is a flip. */
export function stepped(value: Value, step: (value: number) => number): Value {
  if (value === UNKNOWN) {
    return value;
  }
  const low = step(Number(lowOf(value)));
  const high = step(Number(highOf(value)));
  return between(low, high, isFlipped(value) || high - low === 1);
}

export function modulo(precision: Precision, a: Value, b: Value): Value {
  const quotient = stepped(divide(precision, a, b), Math.floor);
  return subtract(precision, a, multiply(precision, b, quotient));
}
