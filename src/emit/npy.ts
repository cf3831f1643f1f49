// Writes an array as a NumPy file in C order, whose last axis is Halide's dimension 0.

import { dump } from "npyjs";
import { allocateElements, type Elements, type NdArray } from "../ir/array.ts";
import { defined } from "../ir/assert.ts";

function denseElements({ type, dims, elements }: NdArray): Elements {
  const dense = allocateElements(
    type,
    dims.reduce((count, dim) => count * dim.extent, 1),
  );
  for (let index = 0; index < dense.length; index++) {
    let rest = index;
    let offset = 0;
    for (const { extent, stride } of dims) {
      offset += (rest % extent) * stride;
      rest = Math.floor(rest / extent);
    }
    dense[index] = defined(elements[offset]);
  }
  return dense;
}

/** The array may have any strides. Its mins are not recorded. */
export function encodeNpy(array: NdArray): Uint8Array {
  const shape = array.dims.map((dim) => dim.extent).reverse();
  const options = array.type === "bool" ? ({ dtype: "b1" } as const) : {};
  return new Uint8Array(dump(denseElements(array), shape, options));
}
