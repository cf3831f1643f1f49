// Copies some rows of an array, as a transfer of rows does in the C runtime.

import type { ArrayDim, Elements } from "../../ir/array.ts";
import { nth } from "../../ir/assert.ts";

/** A range of one dimension's coordinates, with both ends included. */
export interface RowRange {
  readonly dimension: number;
  readonly first: number;
  readonly last: number;
}

/** The part of a range that the array has, or nothing if that is the whole array. */
export function clipRows(dims: readonly ArrayDim[], range: RowRange): RowRange | undefined {
  const { min, extent } = nth(dims, range.dimension);
  const [first, last] = [Math.max(range.first, min), Math.min(range.last, min + extent - 1)];
  return last - first + 1 === extent ? undefined : { ...range, first, last };
}

/** How many elements some clipped rows hold. */
export function countRows(dims: readonly ArrayDim[], { dimension, first, last }: RowRange): number {
  return dims.reduce(
    (count, { extent }, axis) =>
      count * Math.max(0, axis === dimension ? last - first + 1 : extent),
    1,
  );
}

/** Takes clipped rows of two arrays that are laid out alike. */
export function copyRows(
  from: Elements,
  to: Elements,
  dims: readonly ArrayDim[],
  { dimension, first, last }: RowRange,
): void {
  const copy = (axis: number, offset: number): void => {
    if (axis < 0) {
      to[offset] = from[offset] as never;
      return;
    }
    const { min, extent, stride } = nth(dims, axis);
    const [low, high] = axis === dimension ? [first - min, last - min] : [0, extent - 1];
    for (let index = low; index <= high; index++) {
      copy(axis - 1, offset + index * stride);
    }
  };
  copy(dims.length - 1, 0);
}
