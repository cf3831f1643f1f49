// Operations on concrete arrays, whatever their strides. Each charges the call for its work.

import { type ArrayDim, allocateElements, type NdArray } from "../../ir/array.ts";
import { nth } from "../../ir/assert.ts";
import { bytesOf } from "../../ir/type.ts";
import type { Call } from "../call.ts";

const POINT_STEPS = 4;

export function elementCount(dims: readonly ArrayDim[]): number {
  return dims.reduce((count, dim) => count * dim.extent, 1);
}

/** The coordinates must be within bounds. Missing ones are at their mins. */
export function offsetOf(dims: readonly ArrayDim[], coordinates: readonly number[]): number {
  let offset = 0;
  for (let axis = 0; axis < dims.length; axis++) {
    const { min, stride } = nth(dims, axis);
    offset += ((coordinates[axis] ?? min) - min) * stride;
  }
  return offset;
}

/** Visits every point, with x varying fastest. The same list is passed each time. */
export function forEachPoint(
  dims: readonly ArrayDim[],
  call: Call,
  visit: (point: readonly number[]) => void,
): void {
  if (dims.some(({ extent }) => extent <= 0)) {
    return;
  }
  call.spend(elementCount(dims) * POINT_STEPS);
  const point = dims.map((dim) => dim.min);
  const loop = (axis: number): void => {
    if (axis < 0) {
      visit(point);
      return;
    }
    const { min, extent } = nth(dims, axis);
    for (let coordinate = min; coordinate < min + extent; coordinate++) {
      point[axis] = coordinate;
      loop(axis - 1);
    }
  };
  loop(dims.length - 1);
}

/** Copies the points that both have. They have the same type and number of dimensions. */
export function copyOverlap(from: NdArray, to: NdArray, call: Call): void {
  const overlap = to.dims.map((dim, axis) => {
    const other = nth(from.dims, axis);
    const min = Math.max(dim.min, other.min);
    return {
      min,
      extent: Math.min(dim.min + dim.extent, other.min + other.extent) - min,
      stride: 0,
    };
  });
  forEachPoint(overlap, call, (point) => {
    to.elements[offsetOf(to.dims, point)] = from.elements[offsetOf(from.dims, point)] ?? 0;
  });
}

export function denseCopy(array: NdArray, call: Call): NdArray {
  const copy = arrayInOrder(array.type, array.dims, [...array.dims.keys()], call);
  copyOverlap(array, copy, call);
  return copy;
}

/** A zeroed array whose dimensions are laid out in the given order, innermost first. */
export function arrayInOrder(
  type: NdArray["type"],
  shape: readonly Omit<ArrayDim, "stride">[],
  order: readonly number[],
  call: Call,
): NdArray {
  const dims = shape.map((dim) => ({ ...dim, stride: 0 }));
  let stride = 1;
  for (const axis of order) {
    nth(dims, axis).stride = stride;
    stride *= nth(dims, axis).extent;
  }
  call.budget.allocateBytes(call.span, stride * bytesOf(type));
  return { type, dims, elements: allocateElements(type, stride) };
}

/** The dimensions from the one that varies fastest in memory to the one that varies slowest. */
export function storageOrder({ dims }: NdArray): number[] {
  return [...dims.keys()].sort((a, b) => nth(dims, a).stride - nth(dims, b).stride);
}

/** The number of elements from the first to the last, gaps included. */
export function spanOf({ dims }: Pick<NdArray, "dims">): number {
  const last = dims.reduce((offset, { extent, stride }) => offset + (extent - 1) * stride, 0);
  return elementCount(dims) === 0 ? 0 : last + 1;
}
