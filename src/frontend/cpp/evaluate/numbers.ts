// C++'s arithmetic on numbers: promotion, the usual conversions and wraparound. Where C++ leaves a
// result undefined, signed integers wrap, and division by zero and oversized shifts are refused.

import type { UnaryOperator } from "../../../halide/protocol.ts";
import { evaluateBinary, evaluateCast } from "../../../ir/arithmetic.ts";
import type { BinaryOp } from "../../../ir/expr.ts";
import {
  bitsOf,
  isBig,
  isFloat,
  isUnsigned,
  type Scalar,
  type ScalarType,
} from "../../../ir/type.ts";
import type { Operator } from "../syntax/ast.ts";
import { fail, type Site } from "./machine.ts";
import { type Arithmetic, Boxed, type Operand } from "./values.ts";

export function isArithmetic(value: Operand): value is Arithmetic {
  return typeof value === "number" || value instanceof Boxed || typeof value === "boolean";
}

export function scalarTypeOf(value: Arithmetic): ScalarType {
  return typeof value === "number" ? "i32" : typeof value === "boolean" ? "bool" : value.type;
}

export function scalarOf(value: Arithmetic): Scalar {
  return typeof value === "object" ? value.value : Number(value);
}

/** The scalar must be one that the type can hold. */
export function makeNumber(type: ScalarType, value: Scalar): Arithmetic {
  return type === "i32" ? Number(value) : type === "bool" ? value !== 0 : new Boxed(type, value);
}

export function makeSize(count: number): Boxed {
  return new Boxed("u64", BigInt(count));
}

export function makeDouble(value: number): Boxed {
  return new Boxed("f64", value);
}

function castScalar(value: Arithmetic, to: ScalarType): Scalar {
  const scalar = scalarOf(value);
  if (typeof scalar === "bigint" || isBig(to)) {
    const from = scalarTypeOf(value);
    return from === to ? scalar : evaluateCast(to, from, scalar);
  }
  // As on x86, a float that a narrow integer cannot hold wraps.
  switch (to) {
    case "f64":
      return scalar;
    case "f32":
      return Math.fround(scalar);
    case "i32":
      return scalar | 0;
    case "u32":
      return scalar >>> 0;
    case "i16":
      return (scalar << 16) >> 16;
    case "u16":
      return scalar & 0xffff;
    case "i8":
      return (scalar << 24) >> 24;
    case "u8":
      return scalar & 0xff;
    default:
      return Number(scalar !== 0);
  }
}

export function castNumber(value: Arithmetic, to: ScalarType): Arithmetic {
  return scalarTypeOf(value) === to ? value : makeNumber(to, castScalar(value, to));
}

const RANKS: Readonly<Record<ScalarType, number>> = {
  bool: 0,
  i8: 0,
  u8: 0,
  i16: 0,
  u16: 0,
  i32: 1,
  u32: 2,
  i64: 3,
  u64: 4,
  f32: 5,
  f64: 6,
};

export function promote(type: ScalarType): ScalarType {
  return RANKS[type] === 0 ? "i32" : type;
}

/** The type that the usual arithmetic conversions give two operands. */
export function commonType(a: ScalarType, b: ScalarType): ScalarType {
  return promote(RANKS[a] > RANKS[b] ? a : b);
}

const INTEGER_OPS: Readonly<Partial<Record<Operator, BinaryOp>>> = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "/": "quot",
  "%": "rem",
  "&": "and",
  "|": "or",
  "^": "xor",
  "<<": "shl",
  ">>": "shr",
};

/** Undefined if the operator is not a comparison. */
export function compare<T>(operator: Operator, a: T, b: T): boolean | undefined {
  switch (operator) {
    case "<":
      return a < b;
    case "<=":
      return a <= b;
    case ">":
      return a > b;
    case ">=":
      return a >= b;
    case "==":
      return a === b;
    case "!=":
      return a !== b;
    default:
      return undefined;
  }
}

/** The commonest operations on two `int`s, for speed. Undefined leaves the rest to `calculate`. */
export function calculateInts(operator: Operator, a: number, b: number): Arithmetic | undefined {
  switch (operator) {
    case "+":
      return (a + b) | 0;
    case "-":
      return (a - b) | 0;
    case "*":
      return Math.imul(a, b);
    case "/":
      return b === 0 ? undefined : (a / b) | 0;
    case "%":
      return b === 0 ? undefined : (a % b) | 0;
    case "&":
      return a & b;
    default:
      return compare(operator, a, b);
  }
}

function calculateFloats(operator: Operator, a: number, b: number, site: Site): number {
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "/":
      return a / b;
    default:
      return fail(site, "type-mismatch", `In C++, ${operator} needs integers, not floats.`);
  }
}

export function calculate(
  operator: Operator,
  left: Arithmetic,
  right: Arithmetic,
  site: Site,
): Arithmetic {
  const isShift = operator === "<<" || operator === ">>";
  const rightType = scalarTypeOf(right);
  const type = commonType(scalarTypeOf(left), isShift && !isFloat(rightType) ? "i32" : rightType);
  const [a, b] = [castScalar(left, type), castScalar(right, type)];
  const quick =
    type === "i32" ? calculateInts(operator, Number(a), Number(b)) : compare(operator, a, b);
  if (quick !== undefined) {
    return quick;
  }
  const op = INTEGER_OPS[operator];
  if (op === undefined) {
    const [p, q] = [Number(a) !== 0, Number(b) !== 0];
    return operator === "&&" ? p && q : p || q;
  }
  if (isFloat(type)) {
    const result = calculateFloats(operator, Number(a), Number(b), site);
    return new Boxed(type, type === "f32" ? Math.fround(result) : result);
  }
  if ((op === "quot" || op === "rem") && Number(b) === 0) {
    fail(site, "division-by-zero", "This divides an integer by zero.");
  }
  if (isShift && (b < 0 || b >= bitsOf(type))) {
    fail(site, "bad-shift", `A ${bitsOf(type)}-bit integer cannot be shifted by ${b}.`);
  }
  return makeNumber(type, evaluateBinary(op, type, a, b));
}

export function calculateUnary(operator: UnaryOperator, value: Arithmetic, site: Site): Arithmetic {
  const type = promote(scalarTypeOf(value));
  switch (operator) {
    case "+":
      return castNumber(value, type);
    case "!":
      return !castNumber(value, "bool");
    case "-":
      return isFloat(type) ? new Boxed(type, -scalarOf(value)) : calculate("-", 0, value, site);
    default:
      return calculate("^", value, isUnsigned(type) ? castNumber(-1, type) : -1, site);
  }
}
