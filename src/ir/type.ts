// Halide's scalar types, and the JavaScript values that stand for them.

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

/** A `bigint` for i64 and u64, 0 or 1 for bool, and otherwise a `number` that the type can hold. */
export type Scalar = number | bigint;

interface TypeFacts {
  readonly code: "bool" | "int" | "uint" | "float";
  readonly bits: number;
}

const FACTS: Readonly<Record<ScalarType, TypeFacts>> = {
  bool: { code: "bool", bits: 1 },
  i8: { code: "int", bits: 8 },
  u8: { code: "uint", bits: 8 },
  i16: { code: "int", bits: 16 },
  u16: { code: "uint", bits: 16 },
  i32: { code: "int", bits: 32 },
  u32: { code: "uint", bits: 32 },
  i64: { code: "int", bits: 64 },
  u64: { code: "uint", bits: 64 },
  f32: { code: "float", bits: 32 },
  f64: { code: "float", bits: 64 },
};

export function bitsOf(type: ScalarType): number {
  return FACTS[type].bits;
}

/** The size in memory, where a bool takes one byte. */
export function bytesOf(type: ScalarType): number {
  return Math.ceil(bitsOf(type) / 8);
}

export function isFloat(type: ScalarType): boolean {
  return type === "f32" || type === "f64";
}

export function isSigned(type: ScalarType): boolean {
  return FACTS[type].code === "int";
}

export function isUnsigned(type: ScalarType): boolean {
  return FACTS[type].code === "uint";
}

/** Signed or unsigned, but not bool. */
export function isInteger(type: ScalarType): boolean {
  return isSigned(type) || isUnsigned(type);
}

/** Whether values of the type are `bigint`s. */
export function isBig(type: ScalarType): boolean {
  return type === "i64" || type === "u64";
}

export function findType(code: TypeFacts["code"], bits: number): ScalarType | undefined {
  return SCALAR_TYPES.find((type) => FACTS[type].code === code && FACTS[type].bits === bits);
}

/** The unsigned type as wide as a signed one. Other types stay as they are. */
export function toUnsigned(type: ScalarType): ScalarType {
  return isSigned(type) ? (findType("uint", bitsOf(type)) ?? type) : type;
}

/** The least and greatest value of an integer type or bool. */
export function integerRange(type: ScalarType): readonly [bigint, bigint] {
  const count = 1n << BigInt(bitsOf(type));
  return isSigned(type) ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

/** The name that Halide's messages use, such as `uint8` or `float32`. */
export function typeName(type: ScalarType): string {
  const { code, bits } = FACTS[type];
  return code === "bool" ? code : `${code}${bits}`;
}

/** The fewest digits that read back as the value: `0.1`, and not `0.10000000149011612`. */
export function shortestText(type: ScalarType, value: Scalar): string {
  const rounded = (digits: number): number => Number(Number(value).toPrecision(digits));
  const lengths = type === "f32" ? [6, 7, 8, 9] : [];
  return String(lengths.map(rounded).find((near) => Math.fround(near) === value) ?? value);
}
