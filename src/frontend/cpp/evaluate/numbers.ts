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
import { compareScalars, floatArithmetic } from "../../scalar-operators.ts";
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

/** To or from a 64-bit integer. The common cases come first, for speed. */
function castWide(scalar: Scalar, from: ScalarType, to: ScalarType): Scalar {
  if (from === to) {
    return scalar;
  }
  if (typeof scalar === "number" && !isFloat(from) && scalar >= 0) {
    return BigInt(scalar);
  }
  return to === "f64" ? Number(scalar) : evaluateCast(to, from, scalar);
}

function castScalar(value: Arithmetic, to: ScalarType): Scalar {
  const scalar = scalarOf(value);
  if (typeof scalar === "bigint" || isBig(to)) {
    return castWide(scalar, scalarTypeOf(value), to);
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

/** Types narrower than `int` have rank 0. */
function rankOf(type: ScalarType): number {
  switch (type) {
    case "i32":
      return 1;
    case "u32":
      return 2;
    case "i64":
      return 3;
    case "u64":
      return 4;
    case "f32":
      return 5;
    case "f64":
      return 6;
    default:
      return 0;
  }
}

export function promote(type: ScalarType): ScalarType {
  return rankOf(type) === 0 ? "i32" : type;
}

/** The type that the usual arithmetic conversions give two operands. */
export function commonType(a: ScalarType, b: ScalarType): ScalarType {
  return promote(rankOf(a) > rankOf(b) ? a : b);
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
};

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
    case "|":
      return a | b;
    case "^":
      return a ^ b;
    default:
      return compareScalars(operator, a, b);
  }
}

/** What an operation on 64 bits costs beyond any other. */
const WIDE_STEPS = 16;

export function calculate(
  operator: Operator,
  left: Arithmetic,
  right: Arithmetic,
  site: Site,
): Arithmetic {
  const leftType = scalarTypeOf(left);
  const rightType = scalarTypeOf(right);
  const type = commonType(leftType, rightType);
  if (isBig(leftType) || isBig(rightType)) {
    site.machine.budget.step(site.span, WIDE_STEPS);
  }
  const a = castScalar(left, type);
  const b = castScalar(right, type);
  const quick =
    type === "i32" ? calculateInts(operator, Number(a), Number(b)) : compareScalars(operator, a, b);
  if (quick !== undefined) {
    return quick;
  }
  if (type === "f32" || type === "f64") {
    const result =
      floatArithmetic(operator, Number(a), Number(b)) ??
      fail(site, "type-mismatch", `In C++, ${operator} needs integers, not floats.`);
    return new Boxed(type, type === "f32" ? Math.fround(result) : result);
  }
  if (operator === "<<" || operator === ">>") {
    return shift(operator, left, scalarOf(right), site);
  }
  if ((operator === "/" || operator === "%") && Number(b) === 0) {
    fail(site, "division-by-zero", "This divides an integer by zero.");
  }
  const op =
    INTEGER_OPS[operator] ??
    fail(site, "type-mismatch", `The operator ${operator} does not apply here.`);
  return makeNumber(type, evaluateBinary(op, type, a, b));
}

/** The result has the left operand's type, whatever the count's is. */
function shift(operator: "<<" | ">>", value: Arithmetic, count: Scalar, site: Site): Arithmetic {
  const type = promote(scalarTypeOf(value));
  if (count < 0 || count >= bitsOf(type)) {
    fail(site, "bad-shift", `A ${bitsOf(type)}-bit integer cannot be shifted by ${count}.`);
  }
  const scalar = castScalar(value, type);
  if (type === "i32") {
    return operator === "<<" ? Number(scalar) << Number(count) : Number(scalar) >> Number(count);
  }
  return makeNumber(type, evaluateBinary(operator === "<<" ? "shl" : "shr", type, scalar, count));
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
