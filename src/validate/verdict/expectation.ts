// What each output must be: the reference's values, and the bounds that rounding allows.

import { wrap } from "../../ir/arithmetic.ts";
import type { NdArray } from "../../ir/array.ts";
import { defined } from "../../ir/assert.ts";
import type { FuncId } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { integerRange, isFloat, type ScalarType } from "../../ir/type.ts";
import { forEachElement, offsetOf, poisonedArray } from "../arrays.ts";
import { compileIntervals, isCertain } from "../interval/intervals.ts";
import { highOf, isFlipped, isUnknown, lowOf, type Value } from "../interval/value.ts";
import type { Arrays, Problem } from "../problem/problem.ts";
import type { Budget } from "../reference/budget.ts";
import type { Evaluator, Reader } from "../reference/evaluator.ts";
import { mapOutputs, runReference } from "../reference/reference.ts";
import { type Bounds, type Comparison, compareArrays } from "./verdict.ts";

export interface Expectation {
  readonly expected: NdArray;
  /** With `high`, each element's Bounds. */
  readonly low: NdArray;
  readonly high: NdArray;
}

/**
 * An interval wider than this part of an output's largest value confirms nothing, unless the width
 * comes from a flip. It never makes a value acceptable.
 */
const WIDEST_CONCLUSIVE = 1 / 16;

function largestValue({ dims, elements }: NdArray): number {
  let largest = 0;
  forEachElement(dims, (offset) => {
    const size = Math.abs(Number(elements[offset]));
    largest = size > largest && size < Infinity ? size : largest;
  });
  return largest;
}

function boundsOf(type: ScalarType, value: Value, widest: number): Bounds {
  if (isUnknown(value)) {
    const [least, greatest] = isFloat(type) ? [-Infinity, Infinity] : integerRange(type);
    return { low: wrap(type, greatest), high: wrap(type, least) };
  }
  const [low, high] = [wrap(type, lowOf(value)), wrap(type, highOf(value))];
  const isTooWide = !isFlipped(value) && Number(high) - Number(low) > widest;
  return isTooWide ? { low: high, high: low } : { low, high };
}

interface LazyExpectation {
  readonly expected: NdArray;
  readonly boundsAt: Reader<Bounds>;
}

/** Gives the bounds of an element of a Func, whose values in the reference are `expected`. */
export type BoundsReader = (func: FuncId, element: number, expected: NdArray) => Reader<Bounds>;

/** No interval is computed until one is asked for. */
export function lazyBounds(pipeline: Pipeline, problem: Problem, budget?: Budget): BoundsReader {
  if (isCertain(pipeline)) {
    return (_func, _element, { dims, elements }) =>
      (coordinates) => {
        const value = defined(elements[defined(offsetOf(dims, coordinates))]);
        return { low: value, high: value };
      };
  }
  let intervals: Evaluator<Value> | undefined;
  return (func, element, expected) => {
    const widest = largestValue(expected) * WIDEST_CONCLUSIVE;
    return (coordinates) => {
      intervals ??= compileIntervals(pipeline, problem, budget);
      return boundsOf(expected.type, intervals(func, element)(coordinates), widest);
    };
  };
}

function expectLazily(
  pipeline: Pipeline,
  problem: Problem,
  budget: Budget | undefined,
): Map<string, LazyExpectation> {
  const reference = runReference(pipeline, problem, budget);
  const boundsFor = lazyBounds(pipeline, problem, budget);
  return mapOutputs(pipeline, ({ buffer }, func, element): LazyExpectation => {
    const expected = defined(reference.get(buffer.name));
    return { expected, boundsAt: boundsFor(func, element, expected) };
  });
}

export function expectationsOf(
  pipeline: Pipeline,
  problem: Problem,
  budget?: Budget,
): Map<string, Expectation> {
  const expectations = new Map<string, Expectation>();
  for (const [name, { expected, boundsAt }] of expectLazily(pipeline, problem, budget)) {
    const low = poisonedArray(expected.type, expected.dims);
    const high = poisonedArray(expected.type, expected.dims);
    forEachElement(expected.dims, (offset, coordinates) => {
      const bounds = boundsAt(coordinates);
      low.elements[offset] = bounds.low;
      high.elements[offset] = bounds.high;
    });
    expectations.set(name, { expected, low, high });
  }
  return expectations;
}

/** Judges outputs that have the problem's shapes. */
export function compareOutputs(
  pipeline: Pipeline,
  problem: Problem,
  outputs: Arrays,
  budget?: Budget,
): Comparison[] {
  return [...expectLazily(pipeline, problem, budget)].map(([name, { expected, boundsAt }]) =>
    compareArrays(name, defined(outputs.get(name)), expected, boundsAt),
  );
}
