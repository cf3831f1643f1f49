// How PTX spells types and constants. It has no 8-bit arithmetic, so a narrow integer lives in a
// 32-bit register, always extended by its sign or by zeroes. A bool lives in a predicate.

import { evaluateReinterpret } from "../../ir/arithmetic.ts";
import {
  bitsOf,
  isFloat,
  isInteger,
  isSigned,
  type Scalar,
  type ScalarType,
} from "../../ir/type.ts";

/** A register's name, which starts with `%`, or a constant. */
export type Operand = string;

export type RegisterType = "pred" | "b32" | "b64" | "f32" | "f64";

/** The widest access, and so the alignment of every array and every buffer's memory. */
export const VECTOR_BYTES = 16;

export function isNarrowInteger(type: ScalarType): boolean {
  return isInteger(type) && bitsOf(type) < 32;
}

export function registerType(type: ScalarType): RegisterType {
  if (type === "bool") {
    return "pred";
  }
  if (type === "f32" || type === "f64") {
    return type;
  }
  return bitsOf(type) === 64 ? "b64" : "b32";
}

/** The type in which a register's value is computed on. */
export function widened(type: ScalarType): ScalarType {
  if (bitsOf(type) >= 32) {
    return type;
  }
  return isSigned(type) ? "i32" : "u32";
}

/** The suffix for the value as memory holds it, such as `s8`. */
export function memorySuffix(type: ScalarType): string {
  return type === "bool" ? "u8" : type.replace("i", "s");
}

/** The suffix for the value as a register holds it, such as `s32`. */
export function valueSuffix(type: ScalarType): string {
  return memorySuffix(widened(type));
}

/** Floats are written as their bits, which is PTX's only exact form. */
export function literal(type: ScalarType, value: Scalar): Operand {
  if (!isFloat(type)) {
    return String(value);
  }
  const [prefix, bits] = type === "f32" ? (["0f", "u32"] as const) : (["0d", "u64"] as const);
  const digits = evaluateReinterpret(bits, type, value).toString(16).toUpperCase();
  return prefix + digits.padStart(bitsOf(type) / 4, "0");
}
