// OpenCL C's types and their layout in memory, as on a 64-bit little-endian device.

import { unreachable } from "../ir/assert.ts";
import { bytesOf, isInteger, SCALAR_TYPES, type ScalarType, VECTOR_WIDTHS } from "../ir/type.ts";

export type Space = "private" | "local" | "global" | "constant";

/** A scalar, which has one lane, or a vector. There are no vectors of bool. */
export interface NumberType {
  readonly kind: "number";
  readonly scalar: ScalarType;
  readonly lanes: number;
}

/** `space` and `isConst` describe the target. */
export interface PointerType {
  readonly kind: "pointer";
  readonly target: Type;
  readonly space: Space;
  readonly isConst: boolean;
  /** Set for an image, which is a pointer to void that only the library looks through. */
  readonly imageRank?: number;
}

export interface ArrayType {
  readonly kind: "array";
  readonly element: Type;
  /** 0 while it is unknown, as in `int a[]`. */
  readonly length: number;
}

export interface Field {
  readonly name: string;
  readonly type: Type;
  /** In bytes. */
  readonly offset: number;
  readonly isConst: boolean;
}

/** A struct or union is its identity. Its size is 0 until its definition has been read. */
export interface StructType {
  readonly kind: "struct";
  readonly isUnion: boolean;
  name: string;
  fields: readonly Field[];
  size: number;
  alignment: number;
}

export type Type = { readonly kind: "void" } | NumberType | PointerType | ArrayType | StructType;

export function numberType(scalar: ScalarType, lanes = 1): NumberType {
  return { kind: "number", scalar, lanes };
}

export const VOID: Type = { kind: "void" };
export const BOOL = numberType("bool");
export const INT = numberType("i32");
export const UINT = numberType("u32");
export const LONG = numberType("i64");
export const SIZE_T = numberType("u64");
/** A uint of flags, which the parser knows by its identity. */
export const SAMPLER = numberType("u32");
/** Kernels can point to a half, and have no value of one. */
export const HALF: StructType = {
  kind: "struct",
  isUnion: true,
  name: "half",
  fields: [],
  size: 2,
  alignment: 2,
};

export function imageType(imageRank: number, isReadOnly: boolean): PointerType {
  return { kind: "pointer", target: VOID, space: "global", isConst: isReadOnly, imageRank };
}

export function imageRankOf(type: Type): number | undefined {
  return type.kind === "pointer" ? type.imageRank : undefined;
}

const SCALAR_NAMES: Readonly<Record<ScalarType, string>> = {
  bool: "bool",
  i8: "char",
  u8: "uchar",
  i16: "short",
  u16: "ushort",
  i32: "int",
  u32: "uint",
  i64: "long",
  u64: "ulong",
  f32: "float",
  f64: "double",
};

export const ARITHMETIC_SCALARS = SCALAR_TYPES.filter((scalar) => scalar !== "bool");

/** `uchar`, `float4` and all their kin. */
export const NUMBER_TYPES: ReadonlyMap<string, NumberType> = new Map(
  ARITHMETIC_SCALARS.flatMap((scalar) => [1, ...VECTOR_WIDTHS].map((n) => numberType(scalar, n)))
    .concat(BOOL)
    .map((type) => [describeType(type), type]),
);

/** The type as C spells it. */
export function describeType(type: Type): string {
  switch (type.kind) {
    case "void":
      return "void";
    case "number":
      return SCALAR_NAMES[type.scalar] + (type.lanes > 1 ? type.lanes : "");
    case "pointer": {
      if (type.imageRank !== undefined) {
        return `${type.isConst ? "read_only" : "write_only"} image${type.imageRank}d_t`;
      }
      const space = type.space === "private" ? "" : `__${type.space} `;
      return `${space}${type.isConst ? "const " : ""}${describeType(type.target)} *`;
    }
    case "array":
      return describeType(type.element).replace(/\[|$/, `[${type.length || ""}]$&`);
    case "struct":
      return type.name;
    default:
      return unreachable(type);
  }
}

export function quoteType(type: Type): string {
  return `'${describeType(type)}'`;
}

/** In bytes. It is 0 for void and for a type that is incomplete. */
export function sizeOf(type: Type): number {
  switch (type.kind) {
    case "void":
      return 0;
    case "number":
      return bytesOf(type.scalar) * (type.lanes === 3 ? 4 : type.lanes);
    case "pointer":
      return 8;
    case "array":
      return sizeOf(type.element) * type.length;
    case "struct":
      return type.size;
    default:
      return unreachable(type);
  }
}

export function alignmentOf(type: Type): number {
  if (type.kind === "array") {
    return alignmentOf(type.element);
  }
  return type.kind === "struct" ? type.alignment : Math.max(1, sizeOf(type));
}

export function alignUp(size: number, alignment: number): number {
  return Math.ceil(size / alignment) * alignment;
}

export function sameType(a: Type, b: Type): boolean {
  if (a.kind === "number" && b.kind === "number") {
    return a.scalar === b.scalar && a.lanes === b.lanes;
  }
  if (a.kind === "pointer" && b.kind === "pointer") {
    const isAlike = a.space === b.space && a.isConst === b.isConst && a.imageRank === b.imageRank;
    return isAlike && sameType(a.target, b.target);
  }
  if (a.kind === "array" && b.kind === "array") {
    return a.length === b.length && sameType(a.element, b.element);
  }
  return a === b;
}

/** What an array holds, through all its dimensions. Any other type stays as it is. */
export function innermostElement(type: Type): Type {
  return type.kind === "array" ? innermostElement(type.element) : type;
}

export function lanesOf(type: Type): number {
  return type.kind === "number" ? type.lanes : 1;
}

/** An integer or bool that is not a vector. */
export function isWholeNumber(type: Type): boolean {
  const isScalar = type.kind === "number" && type.lanes === 1;
  return isScalar && (isInteger(type.scalar) || type.scalar === "bool");
}

/** The signed integers as wide as the type's lanes, which is what comparing vectors gives. */
export function maskType({ scalar, lanes }: NumberType): NumberType {
  const signed = ARITHMETIC_SCALARS.find((other) => bytesOf(other) === bytesOf(scalar));
  return numberType(signed ?? scalar, lanes);
}
