// Seeded test data. The generated program's `random:SEED:[W,H]` gives the same values.

import { denseArray, type NdArray } from "../../ir/array.ts";
import { bitsOf, isBig, isFloat, isSigned, type Scalar, type ScalarType } from "../../ir/type.ts";

/** Wide integers take this many values, so that sums of their products do not overflow. */
const WIDE_VALUES = 1024;

function randomBits(seed: number, index: number): number {
  let bits = index + Math.imul(seed, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return (bits ^ (bits >>> 16)) >>> 0;
}

function elementFrom(type: ScalarType, bits: number): Scalar {
  if (isFloat(type)) {
    return (bits >>> 8) / 2 ** 24;
  }
  if (bitsOf(type) <= 16) {
    return bits % 2 ** bitsOf(type);
  }
  const value = (bits % WIDE_VALUES) - (isSigned(type) ? WIDE_VALUES / 2 : 0);
  return isBig(type) ? BigInt(value) : value;
}

/** Floats lie in [0, 1), and narrow integers anywhere in their type. */
export function randomArray(type: ScalarType, extents: readonly number[], seed: number): NdArray {
  const array = denseArray(type, extents);
  for (let index = 0; index < array.elements.length; index++) {
    array.elements[index] = elementFrom(type, randomBits(seed, index));
  }
  return array;
}
