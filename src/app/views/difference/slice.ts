// The numbers behind the pictures of a mismatch: one plane of it, with values scaled to [0, 1].

import { type Mismatch, standingAt } from "../../../driver/mismatch.ts";
import { defined } from "../../../ir/assert.ts";
import { offsetOf } from "../../../validate/arrays.ts";
import type { Standing } from "../../../validate/verdict/verdict.ts";

export type Layer = "expected" | "actual" | "difference";

/** Expected and actual values share the scale of the expected ones. */
export interface Sample extends Readonly<Record<Layer, number>> {
  readonly standing: Standing;
}

export interface Slice {
  readonly width: number;
  readonly height: number;
  /** Row by row. */
  readonly samples: readonly Sample[];
}

/** What lies outside the range of the finite `values` goes to an end, and NaN to the top. */
function scaleOf(values: readonly number[]): (value: number) => number {
  const finite = values.filter(Number.isFinite);
  const low = finite.reduce((a, b) => Math.min(a, b), Infinity);
  const high = finite.reduce((a, b) => Math.max(a, b), -Infinity);
  return (value) => {
    const fraction = value === low && low === high ? 0.5 : (value - low) / (high - low);
    return Number.isNaN(fraction) ? 1 : Math.min(Math.max(fraction, 0), 1);
  };
}

/** Where the plane of the first two dimensions that holds an element starts. */
export function planeOf({ actual: { dims } }: Mismatch, coordinates: readonly number[]): number {
  return defined(offsetOf(dims.slice(2), coordinates.slice(2)));
}

export function sliceAt(mismatch: Mismatch, start: number): Slice {
  const [width = 1, height = 1] = mismatch.actual.dims.map(({ extent }) => extent);
  const raw = Array.from({ length: width * height }, (_, index): Sample => {
    const offset = start + index;
    const standing = standingAt(mismatch, offset);
    const expected = Number(mismatch.expected.elements[offset]);
    const actual = Number(mismatch.actual.elements[offset]);
    const difference = standing === "wrong" ? Math.abs(actual - expected) : 0;
    return { standing, expected, actual, difference };
  });
  const used = raw.filter(({ standing }) => standing !== "unused");
  const value = scaleOf(used.map(({ expected }) => expected));
  const error = scaleOf([0, Number.MIN_VALUE, ...used.map(({ difference }) => difference)]);
  const samples = raw.map(({ standing, expected, actual, difference }) => ({
    standing,
    expected: value(expected),
    actual: value(actual),
    difference: error(difference),
  }));
  return { width, height, samples };
}
