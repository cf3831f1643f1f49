// The operators on Exprs. An integer literal takes the type of the other operand, and must fit it.

import { wrap } from "../../ir/arithmetic.ts";
import * as build from "../../ir/build.ts";
import type { BinaryOp, CompareOp, Expr } from "../../ir/expr.ts";
import { bitsOf, isFloat, isInteger, isSigned, toUnsigned, typeName } from "../../ir/type.ts";
import { type Call, isNumber } from "../call.ts";
import type { BinaryOperator, UnaryOperator } from "../protocol.ts";
import type { HostNumber, Value } from "../value.ts";
import { toExpr } from "./expr-object.ts";
import { power } from "./math.ts";
import { convert, holdsValue, integerType, matchTypes, toCondition } from "./promote.ts";

function literalBeside(literal: HostNumber, other: Expr, call: Call): Expr {
  const typed = (value: HostNumber["value"]): Expr =>
    build.withSpan(build.constant(other.type, value), call.span);
  if (isFloat(literal.type)) {
    return other.type === "f64" && !call.isPython ? typed(literal.value) : toExpr(literal, call);
  }
  if (isFloat(other.type) || holdsValue(other.type, literal.value)) {
    return typed(literal.value);
  }
  // C++ passes the literal as an int, so a mask such as 0xff000000 is negative beside an int32.
  if (literal.type === "u32" && other.type === "i32") {
    return typed(wrap("i32", literal.value));
  }
  if (holdsValue("i32", literal.value)) {
    call.refuse(
      "constant-out-of-range",
      `The constant ${literal.value} takes the type of the other operand, ${typeName(other.type)}, which cannot hold it. Cast that operand to a wider type first.`,
    );
  }
  return toExpr(literal, call);
}

/** Converts two operands, but does not yet match their types. */
export function operands(a: Value, b: Value, call: Call): [Expr, Expr] {
  if (isNumber(a) === isNumber(b)) {
    return [toExpr(a, call), toExpr(b, call)];
  }
  const other = toExpr(isNumber(a) ? b : a, call);
  const beside = (value: Value): Expr =>
    isNumber(value) ? literalBeside(value, other, call) : other;
  return [beside(a), beside(b)];
}

/** Halide's bool is a one-bit integer, whose arithmetic is logic. */
const ONE_BIT_OPS: Partial<Record<BinaryOp, BinaryOp>> = {
  add: "xor",
  sub: "xor",
  mul: "and",
  div: "and",
  min: "and",
  max: "or",
};

export function arithmetic(op: BinaryOp, left: Expr, right: Expr): Expr {
  const [a, b] = matchTypes(left, right);
  if (a.type !== "bool") {
    return build.binary(op, a, b);
  }
  const logical = ONE_BIT_OPS[op];
  return logical === undefined ? build.bool(false) : build.binary(logical, a, b);
}

export function requireInteger(value: Expr, call: Call): Expr {
  if (!isInteger(value.type)) {
    call.refuse(
      "integer-needed",
      `${call.name} works on integers, but this is ${typeName(value.type)}. Cast it to an integer type first.`,
    );
  }
  return value;
}

function bitwise(op: BinaryOp, a: Expr, b: Expr, call: Call): Expr {
  for (const operand of [a, b].filter((operand) => operand.type !== "bool")) {
    requireInteger(operand, call);
  }
  if (isSigned(a.type) !== isSigned(b.type)) {
    call.refuse(
      "type-mismatch",
      `${call.name} needs both operands signed or both unsigned, but they are ${typeName(a.type)} and ${typeName(b.type)}. Cast one of them.`,
    );
  }
  return build.binary(op, ...matchTypes(a, b));
}

function mayBeNegative(count: Expr): boolean {
  const isWidened = count.kind === "cast" && bitsOf(count.value.type) < bitsOf(count.type);
  if (isWidened && !isFloat(count.value.type)) {
    return isSigned(count.type) && mayBeNegative(count.value);
  }
  return isSigned(count.type);
}

/** The result has the left operand's signedness and the wider width. A negative count reverses. */
export function shift(op: "shl" | "shr", left: Expr, count: Expr, call: Call): Expr {
  const bits = Math.max(bitsOf(left.type), bitsOf(requireInteger(count, call).type));
  const type = integerType(isSigned(left.type), bits);
  const value = convert(type, left.type === "bool" ? left : requireInteger(left, call));
  const reverse = op === "shl" ? "shr" : "shl";
  if (count.kind === "const") {
    const distance = Math.abs(Number(count.value));
    if (distance >= bits) {
      call.refuse(
        "shift-too-far",
        `A shift by ${count.value} is undefined for ${typeName(type)}, which has ${bits} bits. Cast the value to a wider type first.`,
      );
    }
    return build.binary(count.value < 0 ? reverse : op, value, build.constant(type, distance));
  }
  const forwards = build.binary(op, value, convert(type, count));
  if (!mayBeNegative(count)) {
    return forwards;
  }
  const backwards = build.binary(reverse, value, convert(type, negate(count)));
  return build.select(build.lt(count, 0), backwards, forwards);
}

/** A literal count leaves the type of the shifted value alone. */
export function shiftOperands(a: Value, b: Value, call: Call): [Expr, Expr] {
  const [value, count] = [toExpr(a, call), toExpr(b, call)];
  const isSmall = isNumber(b) && !isFloat(b.type) && holdsValue("i8", b.value);
  return [value, isSmall ? convert("i8", count) : count];
}

/** Halide subtracts from zero, so the negation of 0.0f is not -0.0f. */
export function negate(value: Expr): Expr {
  if (value.kind === "const") {
    return build.constant(value.type, value.value === 0 ? 0 : -value.value);
  }
  return arithmetic("sub", build.constant(value.type, 0), value);
}

type Operation = (a: Value, b: Value, call: Call) => Expr;

function arithmeticOperation(op: BinaryOp): Operation {
  return (a, b, call) => arithmetic(op, ...operands(a, b, call));
}

function bitwiseOperation(op: BinaryOp): Operation {
  return (a, b, call) => bitwise(op, ...operands(a, b, call), call);
}

function comparison(op: CompareOp): Operation {
  return (a, b, call) => build.compare(op, ...matchTypes(...operands(a, b, call)));
}

/** A host bool decides at once, as in Halide. */
function logical(op: "and" | "or"): Operation {
  return (a, b, call) => {
    const left = toCondition(toExpr(a, call), call);
    const right = toCondition(toExpr(b, call), call);
    if (isNumber(a) || isNumber(b)) {
      const [known, other] = isNumber(a) ? [left, right] : [right, left];
      const isTrue = known.kind === "const" && known.value !== 0;
      return isTrue === (op === "and") ? other : known;
    }
    return build.binary(op, left, right);
  };
}

export const BINARY_OPERATIONS: Readonly<Record<BinaryOperator, Operation>> = {
  "+": arithmeticOperation("add"),
  "-": arithmeticOperation("sub"),
  "*": arithmeticOperation("mul"),
  "/": arithmeticOperation("div"),
  "%": arithmeticOperation("mod"),
  "//": (a, b, call) => {
    const quotient = arithmetic("div", ...operands(a, b, call));
    return isFloat(quotient.type) ? build.call("floor", quotient) : quotient;
  },
  "**": (a, b, call) => power(toExpr(a, call), toExpr(b, call)),
  "&": bitwiseOperation("and"),
  "|": bitwiseOperation("or"),
  "^": bitwiseOperation("xor"),
  "<<": (a, b, call) => shift("shl", ...shiftOperands(a, b, call), call),
  ">>": (a, b, call) => shift("shr", ...shiftOperands(a, b, call), call),
  "==": comparison("eq"),
  "!=": comparison("ne"),
  "<": comparison("lt"),
  "<=": comparison("le"),
  ">": comparison("gt"),
  ">=": comparison("ge"),
  "&&": logical("and"),
  "||": logical("or"),
};

export const UNARY_OPERATIONS: Readonly<Record<UnaryOperator, (value: Expr, call: Call) => Expr>> =
  {
    "-": negate,
    "+": (value) => value,
    "!": (value, call) => build.not(toCondition(value, call)),
    "~": (value, call) => build.not(value.type === "bool" ? value : requireInteger(value, call)),
  };

/** The magnitude of a signed integer is unsigned. */
export function absolute(value: Expr): Expr {
  return toUnsigned(value.type) === value.type && !isFloat(value.type)
    ? value
    : build.call("abs", value);
}
