// Halide's scalar types, and the JavaScript values that stand for them.

import { defined } from "./assert.ts";

export const SCALAR_TYPES = [
  "bool",
  "i8",
  "u8",
  "i16",
  "u16",
  "i32",
  "u32",
  "i64",
  "u64",
  "f32",
  "f64",
] as const;

export type ScalarType = (typeof SCALAR_TYPES)[number];

/** How many lanes a vector may have. */
export const VECTOR_WIDTHS = [2, 3, 4, 8, 16] as const;

/** Those of a vector that can be aligned, widest first. */
export const ALIGNABLE_WIDTHS: readonly number[] = VECTOR_WIDTHS.filter(
  (width) => width !== 3,
).reverse();

/** A `bigint` for i64 and u64, 0 or 1 for bool, and otherwise a `number` that the type can hold. */
export type Scalar = number | bigint;

type Code = "bool" | "int" | "uint" | "float";

export function bitsOf(type: ScalarType): number {
  switch (type) {
    case "i32":
    case "u32":
    case "f32":
      return 32;
    case "bool":
      return 1;
    case "i8":
    case "u8":
      return 8;
    case "i16":
    case "u16":
      return 16;
    default:
      return 64;
  }
}

/** The size in memory, where a bool takes one byte. */
export function bytesOf(type: ScalarType): number {
  return Math.ceil(bitsOf(type) / 8);
}

export function isFloat(type: ScalarType): boolean {
  return type === "f32" || type === "f64";
}

export function isSigned(type: ScalarType): boolean {
  return type === "i32" || type === "i8" || type === "i16" || type === "i64";
}

export function isUnsigned(type: ScalarType): boolean {
  return type === "u8" || type === "u16" || type === "u32" || type === "u64";
}

/** Signed or unsigned, but not bool. */
export function isInteger(type: ScalarType): boolean {
  return isSigned(type) || isUnsigned(type);
}

/** Whether values of the type are `bigint`s. */
export function isBig(type: ScalarType): boolean {
  return type === "i64" || type === "u64";
}

function codeOf(type: ScalarType): Code {
  if (isInteger(type)) {
    return isSigned(type) ? "int" : "uint";
  }
  return isFloat(type) ? "float" : "bool";
}

export function findType(code: Code, bits: number): ScalarType | undefined {
  return SCALAR_TYPES.find((type) => codeOf(type) === code && bitsOf(type) === bits);
}

/** The unsigned type as wide as a signed one. Other types stay as they are. */
export function toUnsigned(type: ScalarType): ScalarType {
  return isSigned(type) ? (findType("uint", bitsOf(type)) ?? type) : type;
}

function computeRange(type: ScalarType): readonly [bigint, bigint] {
  const count = 1n << BigInt(bitsOf(type));
  return isSigned(type) ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

const INTEGER_RANGES = new Map(SCALAR_TYPES.map((type) => [type, computeRange(type)]));

/** The least and greatest value of an integer type or bool. */
export function integerRange(type: ScalarType): readonly [bigint, bigint] {
  return defined(INTEGER_RANGES.get(type));
}

/** The name that Halide's messages use, such as `uint8` or `float32`. */
export function typeName(type: ScalarType): string {
  return type === "bool" ? type : `${codeOf(type)}${bitsOf(type)}`;
}

const SMALLEST_NORMAL_FLOAT = 2 ** -126;

/** The fewest digits that read back as the value: `0.1`, and not `0.10000000149011612`. */
export function shortestText(type: ScalarType, value: Scalar): string {
  // A normal float that needs fewer than six digits rounds to those and zeros.
  const fewest = Math.abs(Number(value)) < SMALLEST_NORMAL_FLOAT ? 1 : 6;
  for (let digits = fewest; type === "f32" && digits <= 9; digits++) {
    const rounded = Number(Number(value).toPrecision(digits));
    if (Math.fround(rounded) === value) {
      return String(rounded);
    }
  }
  return String(value);
}
