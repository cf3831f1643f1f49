// Concrete n-dimensional data: inputs, outputs and embedded tables.

import type { ScalarType } from "./type.ts";

export const ARRAY_CLASSES = {
  bool: Uint8Array,
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f32: Float32Array,
  f64: Float64Array,
} as const;

export type Elements = InstanceType<(typeof ARRAY_CLASSES)[ScalarType]>;

export interface ArrayDim {
  readonly min: number;
  readonly extent: number;
  /** In elements. */
  readonly stride: number;
}

export interface NdArray {
  readonly type: ScalarType;
  /** In Halide's order: x comes first. */
  readonly dims: readonly ArrayDim[];
  /** Element 0 is the one at the mins. */
  readonly elements: Elements;
}

export function allocateElements(type: ScalarType, length: number): Elements {
  return new ARRAY_CLASSES[type](length);
}

/** A zeroed array in which x varies fastest. */
export function denseArray(
  type: ScalarType,
  extents: readonly number[],
  mins: readonly number[] = [],
): NdArray {
  const dims: ArrayDim[] = [];
  let stride = 1;
  for (const [index, extent] of extents.entries()) {
    dims.push({ min: mins[index] ?? 0, extent, stride });
    stride *= extent;
  }
  return { type, dims, elements: allocateElements(type, stride) };
}
