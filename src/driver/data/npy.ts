// Reads NumPy's array files. The last axis of a file is Halide's dimension 0, in either order.

import { type NpyArray, parse } from "npyjs";
import { denseArray, type Elements, type NdArray } from "../../ir/array.ts";
import { findType, type ScalarType } from "../../ir/type.ts";
import { rearrange } from "../../validate/arrays.ts";
import { denseShape } from "../../validate/problem/shapes.ts";

/** A file cannot be used. Its message is for the user, and names the file. */
export class FileError extends Error {}

const MAGIC = "\x93NUMPY";
const LATEST_VERSION = 3;
/** NumPy's own reader takes no longer one. */
const MAX_HEADER_BYTES = 10_000;

function typeOf(description: string): ScalarType | undefined {
  const [, letter, bytes] = /^[<|]([biuf])(\d)$/.exec(description) ?? [];
  const code = letter && ({ i: "int", u: "uint", f: "float" } as const)[letter];
  return letter === "b" && bytes === "1"
    ? "bool"
    : code
      ? findType(code, 8 * Number(bytes))
      : undefined;
}

/** npyjs does not say why it cannot read a file, and reads some damaged ones, so this comes first. */
function checkedType(name: string, bytes: Uint8Array): ScalarType {
  const head = String.fromCharCode(...bytes.subarray(0, MAX_HEADER_BYTES));
  if (!head.startsWith(MAGIC)) {
    throw new FileError(`${name} is not an .npy file`);
  }
  const version = head.charCodeAt(MAGIC.length);
  if (version < 1 || version > LATEST_VERSION) {
    throw new FileError(
      `${name} has version ${version} of the .npy format, and we read 1 to ${LATEST_VERSION}`,
    );
  }
  const description = /'descr'\s*:\s*'?([^',]*)/.exec(head)?.[1];
  const fields = [/'fortran_order'\s*:\s*(True|False)/, /'shape'\s*:\s*\([\d\s,]*\)/];
  if (description === undefined || !fields.every((field) => field.test(head))) {
    throw new FileError(`${name} has a damaged or truncated header`);
  }
  if (description.startsWith(">")) {
    throw new FileError(`${name} is big-endian; save it with astype('<${description.slice(1)}')`);
  }
  const type = typeOf(description);
  if (!type) {
    const held = description.startsWith("[") ? "records" : `elements of type ${description}`;
    throw new FileError(`${name} holds ${held}, which we do not support`);
  }
  return type;
}

function parseFile(name: string, bytes: Uint8Array): NpyArray {
  try {
    return parse(new Uint8Array(bytes).buffer);
  } catch {
    throw new FileError(`${name} is truncated or damaged`);
  }
}

/** The result is dense, with x varying fastest. Throws a FileError. */
export function decodeNpy(name: string, bytes: Uint8Array): NdArray {
  const type = checkedType(name, bytes);
  const { data, shape, fortranOrder } = parseFile(name, bytes);
  // npyjs gives a plain array for bools.
  const elements = type === "bool" ? Uint8Array.from(data as Uint8Array) : (data as Elements);
  const count = shape.reduce((product, extent) => product * extent, 1);
  if (elements.length !== count || shape.some((extent) => extent >= 2 ** 31)) {
    throw new FileError(
      `${name} has the shape (${shape.join(", ")}), but holds ${elements.length} elements`,
    );
  }
  const { dims } = denseArray(type, shape.toReversed());
  const stored = fortranOrder ? denseShape(shape).toReversed() : dims;
  return rearrange({ type, dims: stored, elements }, dims);
}
