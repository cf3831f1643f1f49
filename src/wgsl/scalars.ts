// How OpenCL's scalars are held in WGSL. An 8- or 16-bit integer is an i32 or u32 that stays within
// its range, a 64-bit integer is a vec2u with its low word first, and a pointer is a u32 that counts
// bytes. A vector or struct is a list of scalars, its leaves.

import { evaluateReinterpret } from "../ir/arithmetic.ts";
import { bitsOf, bytesOf, isBig, isSigned, type Scalar, type ScalarType } from "../ir/type.ts";
import { DeviceError } from "../opencl/device.ts";
import { alignmentOf, sizeOf, type Type } from "../opencl/types.ts";
import { type Body, type Code, call, isLiteral, literalValue } from "./code.ts";

const FLOAT_MAX = (2 - 2 ** -23) * 2 ** 127;
const FLOAT_MIN = 2 ** -126;
const MAX_LEAVES = 4096;

export function refuseDouble(): never {
  throw new DeviceError(
    "It computes in double precision, which WGSL lacks. A literal such as 0.5 is a double; 0.5f is not.",
  );
}

export function wgslType(scalar: ScalarType): string {
  if (scalar === "f64") {
    refuseDouble();
  }
  if (scalar === "bool" || scalar === "f32") {
    return scalar;
  }
  if (isBig(scalar)) {
    return "vec2u";
  }
  return isSigned(scalar) ? "i32" : "u32";
}

/** The leaves of a type all have one scalar type, and lie next to each other in memory. */
export function leavesOf(type: Type): { scalar: ScalarType; count: number } {
  if (type.kind === "number") {
    return { scalar: type.scalar, count: type.lanes };
  }
  if (type.kind === "pointer") {
    return { scalar: "u32", count: 1 };
  }
  const alignment = alignmentOf(type);
  const scalar = alignment === 1 ? "u8" : alignment === 2 ? "u16" : "u32";
  return { scalar, count: sizeOf(type) / bytesOf(scalar) };
}

/** The same, for a value that is copied leaf by leaf. */
export function valueLeaves(type: Type): { scalar: ScalarType; count: number } {
  const leaves = leavesOf(type);
  if (leaves.count > MAX_LEAVES) {
    throw new DeviceError(`It copies a struct of ${sizeOf(type)} bytes, too many for WGSL.`);
  }
  return leaves;
}

export function uint(value: number): Code {
  return `${value >>> 0}u`;
}

export function literal(scalar: ScalarType, value: Scalar): Code {
  switch (wgslType(scalar)) {
    case "bool":
      return String(value !== 0);
    case "f32":
      return floatLiteral(Number(value));
    case "vec2u": {
      const words = [0n, 32n].map((shift) => BigInt.asUintN(32, BigInt(value) >> shift));
      return `vec2u(${words[0]}u, ${words[1]}u)`;
    }
    case "u32":
      return `${value}u`;
    default:
      return value === -(2 ** 31) ? `i32(${value})` : signed(`${value}i`);
  }
}

function signed(text: string): Code {
  return text.startsWith("-") ? `(${text})` : text;
}

function floatLiteral(value: number): Code {
  const size = Math.abs(value);
  if (!Object.is(value, 0) && !(size >= FLOAT_MIN && size <= FLOAT_MAX)) {
    return `from_bits(0x${evaluateReinterpret("u32", "f32", value).toString(16)}u)`;
  }
  const shortest = [1, 2, 3, 4, 5, 6, 7, 8, 9]
    .map((digits) => Number(value.toPrecision(digits)))
    .find((rounded) => Math.fround(rounded) === value && Math.abs(rounded) <= FLOAT_MAX);
  return signed(`${shortest ?? value}f`);
}

/** The low 32 bits of a scalar, as a u32. */
export function toWord(body: Body, scalar: ScalarType, code: Code): Code {
  const type = wgslType(scalar);
  if (type === "vec2u") {
    return isLiteral(code) ? code.slice("vec2u(".length, code.indexOf(",")) : `${code}.x`;
  }
  if (type === "f32") {
    return body.builtin("bitcast<u32>", code);
  }
  const known = literalValue(code);
  if (known !== undefined) {
    return uint(known);
  }
  return type === "u32" ? code : body.builtin("u32", code);
}

/** A scalar of at most 32 bits, from the low bits of a u32. */
export function fromWord(body: Body, scalar: ScalarType, word: Code): Code {
  if (scalar === "f32") {
    return isLiteral(word) ? call("from_bits", word) : call("bitcast<f32>", word);
  }
  if (scalar === "bool") {
    return body.infix(fromWord(body, "u8", word), "!=", "0u");
  }
  return wrapLane(body, scalar, isSigned(scalar) ? body.builtin("i32", word) : word);
}

/** Brings the i32 or u32 that holds a narrow integer back into its range. */
export function wrapLane(body: Body, scalar: ScalarType, code: Code): Code {
  const bits = bitsOf(scalar);
  if (bits >= 32) {
    return code;
  }
  return isSigned(scalar)
    ? body.builtin("extractBits", code, "0u", uint(bits))
    : body.infix(code, "&", uint(2 ** bits - 1));
}
