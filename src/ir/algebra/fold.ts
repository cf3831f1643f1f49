// Simplifications that hold in every type and need no facts: constant folding and identities.
// Floats are never reassociated.

import {
  evaluateBinary,
  evaluateCall,
  evaluateCast,
  evaluateCompare,
  evaluateReinterpret,
} from "../arithmetic.ts";
import { nth } from "../assert.ts";
import { bool, cast, compare, constant, not } from "../build.ts";
import { equal } from "../equal.ts";
import type { Binary, BinaryOp, Call, Cast, Expr, Intrinsic, Select } from "../expr.ts";
import { bitsOf, isFloat, isSigned, type ScalarType } from "../type.ts";
import { NEGATED } from "./facts.ts";
import { constantOf } from "./linear.ts";

/** A constant operand that makes an operation trivial. */
interface Identity {
  readonly op: BinaryOp;
  readonly operand: 0 | 1;
  readonly on: "right" | "either";
  readonly gives: "other" | "constant";
  readonly types: (type: ScalarType) => boolean;
}

const anyType = (): boolean => true;
const isExact = (type: ScalarType): boolean => !isFloat(type);
const isBool = (type: ScalarType): boolean => type === "bool";

export const IDENTITIES: readonly Identity[] = [
  // For floats this ignores the sign of zero, as Halide does.
  { op: "add", operand: 0, on: "either", gives: "other", types: anyType },
  { op: "sub", operand: 0, on: "right", gives: "other", types: anyType },
  { op: "mul", operand: 1, on: "either", gives: "other", types: anyType },
  { op: "mul", operand: 0, on: "either", gives: "constant", types: isExact },
  { op: "div", operand: 1, on: "right", gives: "other", types: anyType },
  { op: "div", operand: 0, on: "either", gives: "constant", types: isExact },
  { op: "mod", operand: 0, on: "either", gives: "constant", types: isExact },
  { op: "and", operand: 0, on: "either", gives: "constant", types: isExact },
  { op: "and", operand: 1, on: "either", gives: "other", types: isBool },
  { op: "or", operand: 0, on: "either", gives: "other", types: isExact },
  { op: "or", operand: 1, on: "either", gives: "constant", types: isBool },
  { op: "xor", operand: 0, on: "either", gives: "other", types: isExact },
  {
    op: "shl",
    operand: 0,
    on: "right",
    gives: "other",
    types: (type) => isExact(type) && !isBool(type),
  },
  {
    op: "shr",
    operand: 0,
    on: "right",
    gives: "other",
    types: (type) => isExact(type) && !isBool(type),
  },
];

const IDEMPOTENT: ReadonlySet<BinaryOp> = new Set(["min", "max", "and", "or"]);

/** Others, such as `exp(2.0f)`, read better as they were typed. */
const FOLDED_CALLS: ReadonlySet<Intrinsic> = new Set([
  "neg",
  "not",
  "abs",
  "absd",
  "floor",
  "ceil",
  "round",
  "trunc",
  "popcount",
  "clz",
  "ctz",
  "isNan",
  "isInf",
  "isFinite",
]);

function foldBinary(expr: Binary): Expr {
  const { op, a, b, type } = expr;
  if (a.kind === "const" && b.kind === "const") {
    return constant(type, evaluateBinary(op, type, a.value, b.value));
  }
  if (a.kind !== "const" && b.kind !== "const") {
    return equal(a, b) && IDEMPOTENT.has(op) ? a : expr;
  }
  const left = constantOf(a);
  const right = constantOf(b);
  const operand = left ?? right;
  for (const identity of operand === 0 || operand === 1 ? IDENTITIES : []) {
    if (identity.op !== op || !identity.types(type)) {
      continue;
    }
    if (right === identity.operand) {
      return identity.gives === "other" ? a : b;
    }
    if (identity.on === "either" && left === identity.operand) {
      return identity.gives === "other" ? b : a;
    }
  }
  return expr;
}

/** Whether every value of `from` is also a value of `to`. */
function isWidening(from: ScalarType, to: ScalarType): boolean {
  if (isFloat(from) || isFloat(to)) {
    return isFloat(to) && bitsOf(from) < bitsOf(to);
  }
  return bitsOf(from) < bitsOf(to) && (isSigned(to) || !isSigned(from));
}

function foldCast(expr: Cast): Expr {
  const { value, type } = expr;
  if (value.kind === "const") {
    return constant(type, evaluateCast(type, value.type, value.value));
  }
  // A float in between saturates where an integer would wrap.
  const isLossless =
    value.kind === "cast" &&
    isWidening(value.value.type, value.type) &&
    isFloat(value.value.type) === isFloat(value.type);
  return isLossless ? cast(type, value.value) : expr;
}

function foldSelect(expr: Select): Expr {
  const { condition, ifTrue, ifFalse } = expr;
  if (condition.kind === "const") {
    return condition.value ? ifTrue : ifFalse;
  }
  if (equal(ifTrue, ifFalse)) {
    return ifTrue;
  }
  if (expr.type === "bool" && ifTrue.kind === "const" && ifFalse.kind === "const") {
    return ifTrue.value ? condition : not(condition);
  }
  return expr;
}

function foldCall(expr: Call): Expr {
  const first = nth(expr.args, 0);
  if (expr.args.every((arg) => arg.kind === "const") && FOLDED_CALLS.has(expr.name)) {
    const values = expr.args.map((arg) => arg.value);
    return constant(expr.type, evaluateCall(expr.name, first.type, values));
  }
  if (expr.name === "not" && first.kind === "call" && first.name === "not") {
    return nth(first.args, 0);
  }
  if (expr.name === "not" && first.kind === "compare" && !isFloat(first.a.type)) {
    return compare(NEGATED[first.op], first.a, first.b);
  }
  return expr;
}

/** Assumes that the operands are folded already. */
export function fold(expr: Expr): Expr {
  switch (expr.kind) {
    case "binary":
      return foldBinary(expr);
    case "cast":
      return foldCast(expr);
    case "select":
      return foldSelect(expr);
    case "call":
      return foldCall(expr);
    case "compare":
      return expr.a.kind === "const" && expr.b.kind === "const"
        ? bool(evaluateCompare(expr.op, expr.a.value, expr.b.value))
        : expr;
    case "reinterpret": {
      const { value, type } = expr;
      // A NaN's payload would not survive as a JavaScript number.
      return value.kind === "const" && !isFloat(type)
        ? constant(type, evaluateReinterpret(type, value.type, value.value))
        : expr;
    }
    default:
      return expr;
  }
}
