// How an output is judged, element by element. The generated project's `make check` applies the
// same rules to the same bounds.

import type { NdArray } from "../../ir/array.ts";
import { defined } from "../../ir/assert.ts";
import type { Scalar } from "../../ir/type.ts";
import { forEachElement } from "../arrays.ts";

/** From best to worst. */
const VERDICTS = ["exact", "within-rounding", "inconclusive", "wrong"] as const;

export type Verdict = (typeof VERDICTS)[number];

/** The outputs do not depend on an `unused` element. Rounded-up tiles leave garbage in those. */
export const STANDINGS = ["unused", ...VERDICTS] as const;

export type Standing = (typeof STANDINGS)[number];

/**
 * What rounding can make of an element, in its own type. The ends are swapped if they are too far
 * apart to confirm a value between them.
 */
export interface Bounds {
  readonly low: Scalar;
  readonly high: Scalar;
}

export interface Difference extends Bounds {
  readonly coordinates: readonly number[];
  readonly actual: Scalar;
  readonly expected: Scalar;
}

export interface Comparison {
  readonly name: string;
  readonly verdict: Verdict;
  readonly counts: Readonly<Record<Verdict, number>>;
  /** The first element that has the verdict, unless that is `exact`. */
  readonly first?: Difference;
}

export function worstOf(verdicts: readonly Verdict[]): Verdict {
  return VERDICTS.findLast((verdict) => verdicts.includes(verdict)) ?? "exact";
}

/** Bounds are asked for only if the values differ. */
export function judgeElement(actual: Scalar, expected: Scalar, bounds: () => Bounds): Verdict {
  if (actual === expected || (Number.isNaN(actual) && Number.isNaN(expected))) {
    return "exact";
  }
  const { low, high } = bounds();
  const [least, greatest] = low > high ? [high, low] : [low, high];
  const allowsNaN = least === -Infinity && greatest === Infinity;
  if (!(allowsNaN || (least <= actual && actual <= greatest))) {
    return "wrong";
  }
  return low > high ? "inconclusive" : "within-rounding";
}

/** The arrays have one shape. */
export function compareArrays(
  name: string,
  actualArray: NdArray,
  expectedArray: NdArray,
  boundsAt: (coordinates: readonly number[]) => Bounds,
): Comparison {
  const counts = { exact: 0, "within-rounding": 0, inconclusive: 0, wrong: 0 };
  const firsts = new Map<Verdict, Difference>();
  forEachElement(expectedArray.dims, (offset, coordinates) => {
    const actual = defined(actualArray.elements[offset]);
    const expected = defined(expectedArray.elements[offset]);
    const verdict = judgeElement(actual, expected, () => boundsAt(coordinates));
    counts[verdict]++;
    if (verdict !== "exact" && !firsts.has(verdict)) {
      const bounds = boundsAt(coordinates);
      firsts.set(verdict, { coordinates: [...coordinates], actual, expected, ...bounds });
    }
  });
  const verdict = worstOf([...firsts.keys()]);
  return { name, verdict, counts, first: firsts.get(verdict) };
}
