// Walking, copying and poisoning arrays of any mins and non-negative strides.

import {
  ARRAY_CLASSES,
  type ArrayDim,
  allocateElements,
  type Elements,
  type NdArray,
} from "../ir/array.ts";
import { defined, nth } from "../ir/assert.ts";
import type { Scalar, ScalarType } from "../ir/type.ts";

/** Makes a large negative float or signed integer, and no bool. `make check` uses it too. */
const POISON_BYTE = 0xcd;

export function bytesIn(elements: Elements): Uint8Array {
  return new Uint8Array(elements.buffer, elements.byteOffset, elements.byteLength);
}

/** Fills memory with a pattern that a correct result is unlikely to hold. */
export function poison(elements: Elements): Elements {
  bytesIn(elements).fill(POISON_BYTE);
  return elements;
}

export function poisonValue(type: ScalarType): Scalar {
  return defined(poison(new ARRAY_CLASSES[type](1))[0]);
}

export function countElements(dims: readonly ArrayDim[]): number {
  return dims.reduce((count, dim) => count * dim.extent, 1);
}

export function poisonedArray(type: ScalarType, dims: readonly ArrayDim[]): NdArray {
  const last = dims.reduce((offset, dim) => offset + (dim.extent - 1) * dim.stride, 0);
  const length = countElements(dims) === 0 ? 0 : last + 1;
  return { type, dims, elements: poison(allocateElements(type, length)) };
}

/** Visits each element with x varying fastest. The list of coordinates is reused. */
export function forEachElement(
  dims: readonly ArrayDim[],
  visit: (offset: number, coordinates: readonly number[]) => void,
): void {
  const coordinates = dims.map((dim) => dim.min);
  const walk = (dimension: number, start: number): void => {
    if (dimension < 0) {
      visit(start, coordinates);
      return;
    }
    const { min, extent, stride } = nth(dims, dimension);
    for (let index = 0; index < extent; index++) {
      coordinates[dimension] = min + index;
      walk(dimension - 1, start + index * stride);
    }
  };
  walk(dims.length - 1, 0);
}

/** Undefined outside the array. */
export function offsetOf(
  dims: readonly ArrayDim[],
  coordinates: readonly number[],
): number | undefined {
  let offset = 0;
  // A plain loop, since this runs at every read that is watched.
  for (let dimension = 0; dimension < dims.length; dimension++) {
    const { min, extent, stride } = dims[dimension] as ArrayDim;
    const index = defined(coordinates[dimension]) - min;
    if (index < 0 || index >= extent) {
      return undefined;
    }
    offset += index * stride;
  }
  return offset;
}

/** Sets each element of `target` to the one at the same coordinates in `source`. */
export function copyElements(source: NdArray, target: NdArray): void {
  forEachElement(target.dims, (offset, coordinates) => {
    const from = defined(offsetOf(source.dims, coordinates));
    target.elements[offset] = defined(source.elements[from]);
  });
}

/** The same values with other mins and strides. The extents must agree. */
export function rearrange(array: NdArray, dims: readonly ArrayDim[]): NdArray {
  const moved = {
    ...array,
    dims: array.dims.map((dim, index) => ({ ...dim, min: nth(dims, index).min })),
  };
  if (dims.every((dim, index) => dim.stride === nth(array.dims, index).stride)) {
    return moved;
  }
  const result = poisonedArray(array.type, dims);
  copyElements(moved, result);
  return result;
}
