// How C99 and OpenCL C spell types and constants.

import {
  bitsOf,
  integerRange,
  isFloat,
  type Scalar,
  type ScalarType,
  shortestText,
} from "../../ir/type.ts";

export type Dialect = "c" | "opencl";

const TYPE_NAMES: Readonly<Record<ScalarType, Readonly<Record<Dialect, string>>>> = {
  bool: { c: "bool", opencl: "bool" },
  i8: { c: "int8_t", opencl: "char" },
  u8: { c: "uint8_t", opencl: "uchar" },
  i16: { c: "int16_t", opencl: "short" },
  u16: { c: "uint16_t", opencl: "ushort" },
  i32: { c: "int", opencl: "int" },
  u32: { c: "uint32_t", opencl: "uint" },
  i64: { c: "int64_t", opencl: "long" },
  u64: { c: "uint64_t", opencl: "ulong" },
  f32: { c: "float", opencl: "float" },
  f64: { c: "double", opencl: "double" },
};

export function spellType(dialect: Dialect, type: ScalarType, lanes = 1): string {
  return TYPE_NAMES[type][dialect] + (lanes > 1 ? lanes : "");
}

/** The type of an element in memory, or of a kernel's parameter. */
export function storedType(type: ScalarType): ScalarType {
  return type === "bool" ? "u8" : type;
}

/** Whether C widens a scalar of the type to int before it computes with it. */
export function isNarrow(type: ScalarType): boolean {
  return bitsOf(type) < 32;
}

export function promoted(type: ScalarType): ScalarType {
  return isNarrow(type) ? "i32" : type;
}

/** The name of the dialect's version of one of C's math functions. */
export function mathName(dialect: Dialect, name: string, type: ScalarType): string {
  return dialect === "c" && type === "f32" ? `${name}f` : name;
}

/** The fewest digits that give the value back. */
function shortestDecimal(type: ScalarType, value: number): string {
  const shortest = Number(shortestText(type, value));
  const text = shortest >= 1e10 ? shortest.toExponential() : String(shortest);
  return /[.e]/.test(text) ? text.replace("e+", "e") : `${text}.0`;
}

function spellFloat(type: ScalarType, value: number): string {
  const sign = value < 0 || Object.is(value, -0) ? "-" : "";
  if (Number.isFinite(value)) {
    return sign + shortestDecimal(type, Math.abs(value)) + (type === "f32" ? "f" : "");
  }
  return sign + (type === "f64" ? "(double)" : "") + (Number.isNaN(value) ? "NAN" : "INFINITY");
}

function spellInteger(dialect: Dialect, type: ScalarType, value: bigint, digits: string): string {
  // C reads the least value as the negation of one that does not fit.
  const isLeast = value === integerRange(type)[0];
  switch (type) {
    case "i32":
      return isLeast ? { c: "INT32_MIN", opencl: "INT_MIN" }[dialect] : digits;
    case "u32":
      return `${digits}u`;
    case "i64":
      if (isLeast) {
        return { c: "INT64_MIN", opencl: "LONG_MIN" }[dialect];
      }
      return { c: `INT64_C(${digits})`, opencl: `${digits}L` }[dialect];
    case "u64":
      return { c: `UINT64_C(${digits})`, opencl: `${digits}UL` }[dialect];
    default:
      return digits;
  }
}

/** A literal of the promoted type. With `isMask`, a large integer is written in hexadecimal. */
export function spellConstant(
  dialect: Dialect,
  type: ScalarType,
  value: Scalar,
  isMask = false,
): string {
  if (type === "bool") {
    return value ? "true" : "false";
  }
  if (isFloat(type)) {
    return spellFloat(type, Number(value));
  }
  const digits = isMask && value >= 255 ? `0x${value.toString(16).toUpperCase()}` : String(value);
  return spellInteger(dialect, type, BigInt(value), digits);
}
