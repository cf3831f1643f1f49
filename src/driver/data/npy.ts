// Reads NumPy's array files. The last axis of a file is Halide's dimension 0, in either order.

import { type NpyArray, parse } from "npyjs";
import { denseArray, type Elements, type NdArray } from "../../ir/array.ts";
import { findType, type ScalarType } from "../../ir/type.ts";
import { rearrange } from "../../validate/arrays.ts";
import { denseShape } from "../../validate/problem/shapes.ts";

/** A file cannot be used. Its message is for the user, and names the file. */
export class FileError extends Error {}

const VERSION_BYTE = 6;
const LATEST_VERSION = 3;

function typeOf(dtype: string): ScalarType | undefined {
  const code = ({ i: "int", u: "uint", f: "float" } as const)[dtype.charAt(0)];
  return dtype === "b1" ? "bool" : code && findType(code, 8 * Number(dtype.slice(1)));
}

function parseFile(name: string, bytes: Uint8Array): NpyArray {
  try {
    return parse(new Uint8Array(bytes).buffer);
  } catch (error) {
    const reason = error instanceof RangeError ? "it is cut short" : (error as Error).message;
    throw new FileError(`${name} is not a little-endian .npy file of numbers: ${reason}`);
  }
}

/** The result is dense, with x varying fastest. Throws a FileError. */
export function decodeNpy(name: string, bytes: Uint8Array): NdArray {
  const { data, shape, dtype, fortranOrder } = parseFile(name, bytes);
  const version = bytes[VERSION_BYTE] ?? 0;
  if (version > LATEST_VERSION) {
    throw new FileError(
      `${name} has version ${version} of the .npy format, and we read 1 to ${LATEST_VERSION}`,
    );
  }
  const type = typeOf(dtype);
  if (!type) {
    throw new FileError(`${name} holds elements of type ${dtype}, which we do not support`);
  }
  // npyjs gives a plain array for bools.
  const elements = type === "bool" ? Uint8Array.from(data as Uint8Array) : (data as Elements);
  const count = shape.reduce((product, extent) => product * extent, 1);
  if (elements.length !== count || shape.some((extent) => extent < 0)) {
    throw new FileError(
      `${name} has the shape (${shape.join(", ")}), but holds ${elements.length} elements`,
    );
  }
  const { dims } = denseArray(type, shape.toReversed());
  const stored = fortranOrder ? denseShape(shape).toReversed() : dims;
  return rearrange({ type, dims: stored, elements }, dims);
}
