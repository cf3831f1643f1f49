// How an array lies in a picture, and how its offsets and coordinates correspond.

import type { ArrayDim } from "../../ir/array.ts";

/** Dimensions by their index. An array of fewer than two lacks those that it does not reach. */
export interface Axes {
  readonly across: number;
  readonly down: number;
  /** Set if a dimension is short enough to be the channels of an image. */
  readonly channel?: number;
}

const MAX_CHANNELS = 4;
/** Too many for colours, but each is still a picture, as in a layer of a network. */
const MAX_FEATURES = 16;
/** A warp's worth, and a word for each bank. */
const ROW_LENGTH = 32;

export function axesOf(dims: readonly ArrayDim[]): Axes {
  const [first, , third] = dims.map(({ extent }) => extent <= MAX_CHANNELS);
  if (third) {
    return { across: 0, down: 1, channel: 2 };
  }
  if (first && dims.length > 2) {
    return { across: 1, down: 2, channel: 0 };
  }
  const [features = 1, width = 0, height = 0] = dims.map(({ extent }) => extent);
  const isFeatureMap = features <= MAX_FEATURES && 2 * features <= Math.min(width, height);
  return isFeatureMap ? { across: 1, down: 2 } : { across: 0, down: 1 };
}

/** Gives the inverse of `offsetOf`, for strides that nest: undefined in padding, or outside. */
export function locatorOf(dims: readonly ArrayDim[]): (offset: number) => number[] | undefined {
  const long = [...dims.entries()].filter(([, { extent }]) => extent > 1);
  long.sort(([, a], [, b]) => b.stride - a.stride);
  return (offset) => {
    const coordinates = dims.map(({ min }) => min);
    let rest = offset;
    for (const [dimension, { min, extent, stride }] of long) {
      const index = Math.floor(rest / stride);
      if (index < 0 || index >= extent) {
        return undefined;
      }
      coordinates[dimension] = min + index;
      rest -= index * stride;
    }
    return rest === 0 ? coordinates : undefined;
  };
}

/** The nearest coordinates inside. Those that are missing count as 0. */
export function clampTo(dims: readonly ArrayDim[], wanted: readonly number[]): number[] {
  return dims.map(({ min, extent }, dimension) =>
    Math.max(Math.min(wanted[dimension] ?? 0, min + extent - 1), min),
  );
}

/** The middle of the picture, in the first slice. */
export function centreOf(dims: readonly ArrayDim[]): number[] {
  const { across, down } = axesOf(dims);
  return dims.map(({ min, extent }, dimension) =>
    dimension === across || dimension === down ? min + Math.floor(extent / 2) : min,
  );
}

/** Extents for memory that has no shape of its own. The last row may be short. */
export function rowsFor(length: number): number[] {
  return [Math.min(length, ROW_LENGTH), Math.ceil(length / ROW_LENGTH)];
}
