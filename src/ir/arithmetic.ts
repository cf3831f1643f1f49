// What each operation means, on concrete values. Constant folding uses this, and every back end is
// tested against it. Where Halide leaves a result undefined, int32 and int64 wrap, and a float
// that an integer cannot hold saturates.

import { ARRAY_CLASSES } from "./array.ts";
import { defined, nth, unreachable } from "./assert.ts";
import type { BinaryOp, CompareOp, Intrinsic, MathFunction } from "./expr.ts";
import {
  bitsOf,
  integerRange,
  isBig,
  isFloat,
  isSigned,
  type Scalar,
  type ScalarType,
  toUnsigned,
} from "./type.ts";

/** Fits a whole number into an integer type by wrapping, or any number into a float by rounding. */
export function wrap(type: ScalarType, value: Scalar): Scalar {
  if (isFloat(type)) {
    return type === "f32" ? toFloat32(value) : Number(value);
  }
  if (typeof value === "number" && !isBig(type)) {
    const spareBits = 32 - bitsOf(type);
    return isSigned(type) ? (value << spareBits) >> spareBits : (value << spareBits) >>> spareBits;
  }
  const fit = isSigned(type) ? BigInt.asIntN : BigInt.asUintN;
  const wrapped = fit(bitsOf(type), BigInt(value));
  return isBig(type) ? wrapped : Number(wrapped);
}

function toFloat32(value: Scalar): number {
  if (typeof value === "number" || Number.isSafeInteger(Number(value))) {
    return Math.fround(Number(value));
  }
  // Going through a double would round twice. A sticky bit keeps what the double would drop.
  const sticky = (value & 0x7ffn) === 0n ? 0n : 0x800n;
  return Math.fround(Number((value & ~0x7ffn) | sticky));
}

export function evaluateCast(to: ScalarType, from: ScalarType, value: Scalar): Scalar {
  if (to === "bool") {
    return Number(Number(value) !== 0);
  }
  if (isFloat(to) || !isFloat(from)) {
    return wrap(to, value);
  }
  const [low, high] = integerRange(to);
  if (Number.isNaN(value)) {
    return wrap(to, 0);
  }
  if (value <= low || value >= high) {
    return wrap(to, value <= low ? low : high);
  }
  return wrap(to, Math.trunc(Number(value)));
}

/** Makes a function that reads a value's bits as another type of the same width. */
export function reinterpreter(to: ScalarType, from: ScalarType): (value: Scalar) => Scalar {
  const source = new ARRAY_CLASSES[from](1);
  const target = new ARRAY_CLASSES[to](source.buffer);
  return (value) => {
    source[0] = value;
    return defined(target[0]);
  };
}

export function evaluateReinterpret(to: ScalarType, from: ScalarType, value: Scalar): Scalar {
  return reinterpreter(to, from)(value);
}

function euclideanMod(a: bigint, b: bigint): bigint {
  const remainder = a % b;
  return remainder >= 0n ? remainder : remainder + (b < 0n ? -b : b);
}

function integerBinary(op: BinaryOp, bits: bigint, a: bigint, b: bigint): bigint {
  switch (op) {
    case "add":
      return a + b;
    case "sub":
      return a - b;
    case "mul":
      return a * b;
    case "div":
      return b === 0n ? 0n : (a - euclideanMod(a, b)) / b;
    case "mod":
      return b === 0n ? 0n : euclideanMod(a, b);
    case "quot":
      return b === 0n ? 0n : a / b;
    case "rem":
      return b === 0n ? 0n : a % b;
    case "min":
      return a < b ? a : b;
    case "max":
      return a > b ? a : b;
    case "and":
      return a & b;
    case "or":
      return a | b;
    case "xor":
      return a ^ b;
    case "shl":
      return a << (b & (bits - 1n));
    case "shr":
      return a >> (b & (bits - 1n));
    default:
      return unreachable(op);
  }
}

/** The commonest operations on int32, which need no bigint. */
function indexBinary(op: BinaryOp, a: number, b: number): number | undefined {
  switch (op) {
    case "add":
      return (a + b) | 0;
    case "sub":
      return (a - b) | 0;
    case "mul":
      return Math.imul(a, b);
    case "min":
      return Math.min(a, b);
    case "max":
      return Math.max(a, b);
    default:
      return undefined;
  }
}

function floatBinary(op: BinaryOp, type: ScalarType, a: number, b: number): number {
  switch (op) {
    case "add":
      return a + b;
    case "sub":
      return a - b;
    case "mul":
      return a * b;
    case "div":
      return a / b;
    case "mod":
      return a - Number(wrap(type, b * Math.floor(Number(wrap(type, a / b)))));
    // Halide leaves NaN open here. C's fmin and fmax return the other operand.
    case "min":
      return a < b || Number.isNaN(b) ? a : b;
    case "max":
      return a > b || Number.isNaN(b) ? a : b;
    default:
      throw new Error(`${op} is not a float operation`);
  }
}

export function evaluateBinary(op: BinaryOp, type: ScalarType, a: Scalar, b: Scalar): Scalar {
  if (isFloat(type)) {
    return wrap(type, floatBinary(op, type, Number(a), Number(b)));
  }
  const index = type === "i32" ? indexBinary(op, Number(a), Number(b)) : undefined;
  return index ?? wrap(type, integerBinary(op, BigInt(bitsOf(type)), BigInt(a), BigInt(b)));
}

export function evaluateCompare(op: CompareOp, a: Scalar, b: Scalar): boolean {
  switch (op) {
    case "eq":
      return a === b;
    case "ne":
      return a !== b;
    case "lt":
      return a < b;
    case "le":
      return a <= b;
    case "gt":
      return a > b;
    case "ge":
      return a >= b;
    default:
      return unreachable(op);
  }
}

export function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** In double precision. */
export const MATH_FUNCTIONS: Readonly<Record<MathFunction, (...args: number[]) => number>> = {
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: Math.log,
  // C's pow(1, anything) is 1, where JavaScript's can be NaN.
  pow: (base, exponent) => (base === 1 ? 1 : base ** exponent),
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  asin: Math.asin,
  acos: Math.acos,
  atan: Math.atan,
  atan2: Math.atan2,
  sinh: Math.sinh,
  cosh: Math.cosh,
  tanh: Math.tanh,
  asinh: Math.asinh,
  acosh: Math.acosh,
  atanh: Math.atanh,
  floor: Math.floor,
  ceil: Math.ceil,
  round: roundToEven,
  trunc: Math.trunc,
  fma: (a, b, c) => a * b + c,
};

/** The value's bits as text, most significant first. */
function bitString(type: ScalarType, value: Scalar): string {
  const bits = bitsOf(type);
  return BigInt.asUintN(bits, BigInt(value)).toString(2).padStart(bits, "0");
}

function distance(type: ScalarType, a: Scalar, b: Scalar): Scalar {
  if (isFloat(type)) {
    return wrap(type, Math.abs(Number(a) - Number(b)));
  }
  return wrap(toUnsigned(type), a > b ? BigInt(a) - BigInt(b) : BigInt(b) - BigInt(a));
}

/** `type` is the operands' type. */
export function evaluateCall(name: Intrinsic, type: ScalarType, args: readonly Scalar[]): Scalar {
  const value = nth(args, 0);
  switch (name) {
    case "neg":
      return -Number(value);
    case "not":
      return wrap(type, ~BigInt(value));
    case "abs":
      return distance(type, value, 0);
    case "absd":
      return distance(type, value, nth(args, 1));
    case "popcount":
      return wrap(type, bitString(type, value).replaceAll("0", "").length);
    case "clz":
      return wrap(type, `${bitString(type, value)}1`.indexOf("1"));
    case "ctz":
      return wrap(type, bitsOf(type) - 1 - bitString(type, value).lastIndexOf("1"));
    case "isNan":
      return Number(Number.isNaN(value));
    case "isInf":
      return Number(Math.abs(Number(value)) === Infinity);
    case "isFinite":
      return Number(Number.isFinite(value));
    case "promiseClamped":
      return value;
    default:
      return wrap(type, MATH_FUNCTIONS[name](...args.map(Number)));
  }
}
