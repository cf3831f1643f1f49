// Rewrites the scalar operations that PTX lacks in terms of others. Each rule takes one step at the
// root of an expression, and keeps the meaning that ir/arithmetic.ts gives it.

import type { Facts } from "../../ir/algebra/facts.ts";
import { evaluateCast } from "../../ir/arithmetic.ts";
import { nth } from "../../ir/assert.ts";
import * as b from "../../ir/build.ts";
import type { Binary, Call, Cast, Expr } from "../../ir/expr.ts";
import { bitsOf, isFloat, isInteger, isSigned, toUnsigned } from "../../ir/type.ts";
import { divisionByConstant } from "./division.ts";
import { isNarrowInteger, widened } from "./types.ts";

export interface Knowledge {
  readonly facts: Facts;
  /** Whether a product and a sum may be rounded once. */
  readonly mayContract: boolean;
}

export function isProduct(expr: Expr): expr is Binary {
  return expr.kind === "binary" && expr.op === "mul";
}

function negated(value: Expr): Expr {
  return value.kind === "const" ? b.constant(value.type, -value.value) : b.call("neg", value);
}

function contracted({ op, a: left, b: right }: Binary): Expr | undefined {
  const signed = (value: Expr): Expr => (op === "sub" ? negated(value) : value);
  if (isProduct(right)) {
    return b.call("fma", right.a, signed(right.b), left);
  }
  return isProduct(left) ? b.call("fma", left.a, left.b, signed(right)) : undefined;
}

/** Only a power of two has one, and it must be a normal float32. */
function exactReciprocal(divisor: Expr): number | undefined {
  const size = divisor.kind === "const" ? Number(divisor.value) : Number.NaN;
  const exponent = Math.round(Math.log2(size));
  return Math.abs(exponent) < 127 && 2 ** exponent === size ? 1 / size : undefined;
}

function expandFloat(expr: Binary, { mayContract }: Knowledge): Expr | undefined {
  const { op, a: left, b: right } = expr;
  if (op === "mod") {
    return b.sub(left, b.mul(right, b.call("floor", b.div(left, right))));
  }
  if (op === "div") {
    const reciprocal = exactReciprocal(right);
    return reciprocal === undefined ? undefined : b.mul(left, reciprocal);
  }
  return mayContract && (op === "add" || op === "sub") ? contracted(expr) : undefined;
}

/** From the truncating forms: a negative remainder means one step too far. */
function euclidean({ op, a: left, b: right, type }: Binary): Expr {
  const [quotient, remainder] = [b.binary("quot", left, right), b.binary("rem", left, right)];
  if (!isSigned(type)) {
    return op === "div" ? quotient : remainder;
  }
  const [plain, step] = op === "div" ? [quotient, b.constant(type, -1)] : [remainder, right];
  const stepped =
    right.kind === "const" && right.value > 0
      ? b.add(plain, step)
      : b.select(b.lt(right, 0), b.sub(plain, step), b.add(plain, step));
  return b.select(b.lt(remainder, 0), stepped, plain);
}

function expandBinary(expr: Binary, knowledge: Knowledge): Expr | undefined {
  const { op, a: left, b: right, type } = expr;
  if (isFloat(type)) {
    return expandFloat(expr, knowledge);
  }
  const inWideType = (): Expr =>
    b.binary(op, b.cast(widened(type), left), b.cast(widened(type), right));
  if (type === "bool") {
    return ["and", "or", "xor"].includes(op) ? undefined : b.ne(b.and(inWideType(), 1), 0);
  }
  if (op === "shl" || op === "shr") {
    // PTX clamps a count to the width, where the IR takes it modulo the width.
    const { low, high } = knowledge.facts.rangeOf(right);
    if (low < 0 || high >= bitsOf(type)) {
      return b.binary(op, left, b.and(right, bitsOf(type) - 1));
    }
  }
  if (isNarrowInteger(type)) {
    return b.cast(type, inWideType());
  }
  if (op === "div" || op === "mod") {
    return divisionByConstant(expr, knowledge.facts) ?? euclidean(expr);
  }
  return op === "quot" || op === "rem" ? divisionByConstant(expr, knowledge.facts) : undefined;
}

function expandCast({ type, value }: Cast): Expr | undefined {
  if (value.kind === "const") {
    return b.constant(type, evaluateCast(type, value.type, value.value));
  }
  if (type === "bool") {
    return b.ne(value, 0);
  }
  if (value.type === "bool") {
    return b.select(value, b.constant(type, 1), b.constant(type, 0));
  }
  const skipsAWidth = isNarrowInteger(type) && isInteger(value.type) && bitsOf(value.type) === 64;
  return skipsAWidth ? b.cast(type, b.cast("u32", value)) : undefined;
}

function expandBitCount({ name, type }: Call, value: Expr): Expr | undefined {
  const bits = b.cast(toUnsigned(type), value);
  if (name === "ctz") {
    return b.cast(type, b.call("popcount", b.and(b.not(bits), b.sub(bits, 1))));
  }
  if (!isNarrowInteger(type)) {
    return undefined;
  }
  const count = b.call(name, b.cast("u32", bits));
  return b.cast(type, name === "clz" ? b.sub(count, 32 - bitsOf(type)) : count);
}

function expandCall(expr: Call): Expr | undefined {
  const { name, args, type } = expr;
  const value = nth(args, 0);
  switch (name) {
    case "promiseClamped":
      return value;
    case "abs":
      return isFloat(type) || isSigned(value.type) ? undefined : value;
    case "absd": {
      const other = nth(args, 1);
      return isFloat(type)
        ? b.call("abs", b.sub(value, other))
        : b.sub(b.cast(type, b.max(value, other)), b.cast(type, b.min(value, other)));
    }
    case "not":
      return isNarrowInteger(type) ? b.cast(type, b.not(b.cast("u32", value))) : undefined;
    case "popcount":
    case "clz":
    case "ctz":
      return expandBitCount(expr, value);
    default:
      return undefined;
  }
}

/** An equal expression that is nearer to PTX, or undefined if the root is an instruction already. */
export function expand(expr: Expr, knowledge: Knowledge): Expr | undefined {
  switch (expr.kind) {
    case "binary":
      return expandBinary(expr, knowledge);
    case "cast":
      return expandCast(expr);
    case "call":
      return expandCall(expr);
    case "reinterpret":
      return isFloat(expr.type) || isFloat(expr.value.type)
        ? undefined
        : b.cast(expr.type, expr.value);
    case "compare":
      return expr.a.type === "bool"
        ? b.compare(expr.op, b.cast("u32", expr.a), b.cast("u32", expr.b))
        : undefined;
    case "select":
      return expr.type === "bool"
        ? b.or(b.and(expr.condition, expr.ifTrue), b.and(b.not(expr.condition), expr.ifFalse))
        : undefined;
    default:
      return undefined;
  }
}
