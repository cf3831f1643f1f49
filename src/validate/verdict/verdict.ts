// How an output is judged, element by element. The generated project's `make check` applies the
// same rules to the same bounds.

import type { NdArray } from "../../ir/array.ts";
import { defined } from "../../ir/assert.ts";
import type { Scalar } from "../../ir/type.ts";
import { forEachElement } from "../arrays.ts";

/** From best to worst. */
const VERDICTS = ["exact", "within-rounding", "inconclusive", "wrong"] as const;

export type Verdict = (typeof VERDICTS)[number];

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

function judgeDifference(actual: Scalar, { low, high }: Bounds): Verdict {
  const [least, greatest] = low > high ? [high, low] : [low, high];
  const allowsNaN = least === -Infinity && greatest === Infinity;
  if (!(allowsNaN || (least <= actual && actual <= greatest))) {
    return "wrong";
  }
  return low > high ? "inconclusive" : "within-rounding";
}

/** The arrays have one shape. Bounds are asked for only where they differ. */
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
    if (actual === expected || (Number.isNaN(actual) && Number.isNaN(expected))) {
      counts.exact++;
      return;
    }
    const bounds = boundsAt(coordinates);
    const verdict = judgeDifference(actual, bounds);
    counts[verdict]++;
    if (!firsts.has(verdict)) {
      firsts.set(verdict, { coordinates: [...coordinates], actual, expected, ...bounds });
    }
  });
  const verdict = worstOf([...firsts.keys()]);
  return { name, verdict, counts, first: firsts.get(verdict) };
}
