// Reads NumPy's array files. The last axis of a file is Halide's dimension 0.

import { type NpyArray, parse } from "npyjs";
import { denseArray, type Elements, type NdArray } from "../ir/array.ts";
import { findType, type ScalarType } from "../ir/type.ts";
import { refusal } from "./failure.ts";

function typeOf(dtype: string): ScalarType | undefined {
  const code = ({ i: "int", u: "uint", f: "float" } as const)[dtype.charAt(0)];
  return dtype === "b1" ? "bool" : code && findType(code, 8 * Number(dtype.slice(1)));
}

function parseFile(name: string, bytes: Uint8Array): NpyArray {
  try {
    return parse(new Uint8Array(bytes).buffer);
  } catch (error) {
    const reason = error instanceof RangeError ? "it is cut short" : (error as Error).message;
    throw refusal(`${name} is not a little-endian .npy file of numbers: ${reason}`);
  }
}

/** A refusal names the file and what is wrong with it. */
export function decodeNpy(name: string, bytes: Uint8Array): NdArray {
  const { data, shape, dtype, fortranOrder } = parseFile(name, bytes);
  const type = typeOf(dtype);
  if (!type) {
    throw refusal(`${name} holds elements of type ${dtype}, which we do not support`);
  }
  if (fortranOrder) {
    throw refusal(`${name} is in Fortran order; save numpy.ascontiguousarray of it`);
  }
  // npyjs gives a plain array for bools.
  const elements = type === "bool" ? Uint8Array.from(data as Uint8Array) : (data as Elements);
  const count = shape.reduce((product, extent) => product * extent, 1);
  if (elements.length !== count || shape.some((extent) => extent < 0)) {
    throw refusal(
      `${name} has the shape (${shape.join(", ")}), but holds ${elements.length} elements`,
    );
  }
  return { ...denseArray(type, shape.toReversed()), elements };
}
