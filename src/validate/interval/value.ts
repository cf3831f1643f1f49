// The values of the interval reference. Each holds every result that a correct device may compute.

import { nth } from "../../ir/assert.ts";
import type { Scalar } from "../../ir/type.ts";

/** The terms of a float sum before rounding, which bound its result in any order of addition. */
export interface Sum {
  readonly terms: number;
  readonly low: number;
  readonly high: number;
  /** The sum of the terms' absolute values. */
  readonly magnitude: number;
  /** A power of two that divides every term, or 0 if none is known. */
  readonly grain: number;
}

/** Both ends are included. A float's ends are doubles, which its type need not hold. */
export interface Interval {
  readonly low: Scalar;
  readonly high: Scalar;
  /** Whether it depends on a comparison or a rounding to a whole number that may go either way. */
  readonly isFlipped: boolean;
  readonly sum: Sum | undefined;
}

/** A Scalar is certain. */
export type Value = Scalar | Interval;

/** Anything at all, NaN included: the result of overflow or of undefined behaviour. */
export const UNKNOWN: Interval = {
  low: -Infinity,
  high: Infinity,
  isFlipped: false,
  sum: undefined,
};

/** A bool that may go either way. */
export const UNDECIDED: Interval = { low: 0, high: 1, isFlipped: true, sum: undefined };

export function lowOf(value: Value): Scalar {
  return typeof value === "object" ? value.low : value;
}

export function highOf(value: Value): Scalar {
  return typeof value === "object" ? value.high : value;
}

export function isFlipped(value: Value): boolean {
  return typeof value === "object" && value.isFlipped;
}

export function isUnknown(value: Value): boolean {
  return value === UNKNOWN || Number.isNaN(value);
}

export function between(low: Scalar, high: Scalar, flipped: boolean): Value {
  if (low === high) {
    return low;
  }
  return low < high ? { low, high, isFlipped: flipped, sum: undefined } : UNKNOWN;
}

/** A Func's sum of more terms than this counts as one term of any sum that reads it. */
const MAX_INLINED_TERMS = 8;

/** Forgets the terms of a long sum, whose count would otherwise multiply along a chain of Funcs. */
export function seal(value: Value): Value {
  return typeof value === "object" && (value.sum?.terms ?? 0) > MAX_INLINED_TERMS
    ? between(value.low, value.high, value.isFlipped)
    : value;
}

/** The least and the greatest. Unlike Math.min and Math.max, it takes bigints too. */
export function extremes<T extends Scalar>(values: readonly T[]): readonly [T, T] {
  const sorted = values.toSorted((a, b) => Number(a > b) - Number(a < b));
  return [nth(sorted, 0), nth(sorted, -1)];
}

/** The least interval that holds all the values. */
export function hull(values: readonly Value[], flipped: boolean): Value {
  if (values.some(isUnknown)) {
    return UNKNOWN;
  }
  const [low, high] = extremes([...values.map(lowOf), ...values.map(highOf)]);
  return between(low, high, flipped || values.some(isFlipped));
}

/** An undecided condition takes both arms. */
export function choose(condition: Value, ifTrue: Value, ifFalse: Value): Value {
  if (typeof condition !== "object") {
    return condition === 0 ? ifFalse : ifTrue;
  }
  if (ifTrue === ifFalse) {
    return ifTrue;
  }
  return condition === UNKNOWN ? UNKNOWN : hull([ifTrue, ifFalse], true);
}

/** More points than this are not worth visiting one by one. */
const MAX_POINTS = 1024;

/** Every list of whole numbers that some integer values may be, unless there are too many. */
export function pointsOf(values: readonly Value[]): Scalar[][] | undefined {
  let points: Scalar[][] = [[]];
  for (const value of values) {
    const [low, high] = [lowOf(value), highOf(value)];
    if (value === UNKNOWN || points.length * Number(BigInt(high) - BigInt(low) + 1n) > MAX_POINTS) {
      return undefined;
    }
    const longer: Scalar[][] = [];
    for (let next = low; next <= high; next++) {
      longer.push(...points.map((point) => [...point, next]));
    }
    points = longer;
  }
  return points;
}
