// C's conversions, implicit and explicit, as OpenCL restricts them. Each one becomes a node.

import { wrap } from "../../ir/arithmetic.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Span } from "../../ir/source.ts";
import type { ScalarType } from "../../ir/type.ts";
import { bitsOf, isFloat, isUnsigned, type Scalar, toUnsigned } from "../../ir/type.ts";
import { evaluateConstant } from "../evaluate.ts";
import type { Constant, Expr } from "../tree.ts";
import {
  BOOL,
  describeType,
  HALF,
  INT,
  imageRankOf,
  isWholeNumber,
  LONG,
  lanesOf,
  type NumberType,
  numberType,
  type PointerType,
  quoteType,
  sameType,
  type Type,
} from "../types.ts";

export function constant(type: NumberType, value: Scalar, span: Span): Constant {
  return { kind: "constant", type, value: wrap(type.scalar, value), span };
}

/** A literal in place of an expression that is constant. */
export function fold(expr: Expr): Expr {
  const value = evaluateConstant(expr);
  const { type, span } = expr;
  return value === undefined || type.kind !== "number" ? expr : constant(type, value, span);
}

export function expectNumber(expr: Expr, role: string): NumberType {
  if (expr.type.kind !== "number") {
    refuse("type-mismatch", expr.span, `${role} must be a number, not ${quoteType(expr.type)}.`);
  }
  return expr.type;
}

export function expectWholeNumber(expr: Expr, role: string): NumberType {
  if (!isWholeNumber(expr.type)) {
    refuse("type-mismatch", expr.span, `${role} must be an integer, not ${quoteType(expr.type)}.`);
  }
  return expectNumber(expr, role);
}

/** Converts a number to any type with as many lanes, or a scalar to any vector. */
export function convertNumber(expr: Expr, type: NumberType): Expr {
  const { span } = expr;
  if (sameType(expr.type, type)) {
    return expr;
  }
  if (lanesOf(expr.type) < type.lanes) {
    return { kind: "splat", type, operand: convertNumber(expr, numberType(type.scalar)), span };
  }
  if (expr.kind === "convert" && keepsValue(expr.operand.type, expr.type) && !expr.saturates) {
    return convertNumber(expr.operand, type);
  }
  return fold({ kind: "convert", type, operand: expr, span });
}

/** Whether an integer conversion leaves every value as it is, so that the next can skip it. */
function keepsValue(from: Type, to: NumberType): boolean {
  if (from.kind !== "number" || isFloat(from.scalar) || isFloat(to.scalar)) {
    return false;
  }
  const keepsSign = isUnsigned(from.scalar) || from.scalar === "bool" || !isUnsigned(to.scalar);
  return keepsSign && bitsOf(from.scalar) < bitsOf(to.scalar);
}

/** Scalars narrower than int become int. Vectors stay as they are. */
export function promotedType(type: NumberType): NumberType {
  return type.lanes === 1 && bitsOf(type.scalar) < 32 ? numberType("i32") : type;
}

function rank(scalar: ScalarType): number {
  return bitsOf(scalar) + (isFloat(scalar) ? 64 : 0) + Number(isUnsigned(scalar));
}

/** The usual arithmetic conversions: the type in which an operator combines two numbers. */
export function commonType(a: Expr, b: Expr, span: Span): NumberType {
  const first = expectNumber(a, "This operand");
  const second = expectNumber(b, "This operand");
  if (first.lanes === 1 && second.lanes === 1) {
    return promotedType(rank(first.scalar) >= rank(second.scalar) ? first : second);
  }
  const [vector, other] = first.lanes > 1 ? [first, second] : [second, first];
  if (other.lanes > 1 && !sameType(vector, other)) {
    const types = `${quoteType(first)} and ${quoteType(second)}`;
    refuse("type-mismatch", span, `The vectors ${types} differ in type. Use convert_ on one.`);
  }
  if (rank(other.scalar) > rank(vector.scalar)) {
    const types = `${quoteType(other)} outranks the lanes of ${quoteType(vector)}`;
    const cast = describeType(numberType(vector.scalar));
    refuse("type-mismatch", span, `The scalar type ${types}. Cast the scalar to ${cast}.`);
  }
  return vector;
}

export function toCondition(expr: Expr): Expr {
  const { type, span } = expr;
  if (type.kind === "pointer") {
    return { kind: "compare", type: BOOL, op: "ne", a: expr, b: nullPointer(type, span), span };
  }
  if (type.kind !== "number" || type.lanes > 1) {
    const hint = type.kind === "number" ? " Use any() or all()." : "";
    refuse("type-mismatch", span, `A condition must be a scalar, not ${quoteType(type)}.${hint}`);
  }
  return convertNumber(expr, BOOL);
}

function nullPointer(type: PointerType, span: Span): Expr {
  return { kind: "null", type, span };
}

export function isNullConstant(expr: Expr): boolean {
  return expr.kind === "null" || (isWholeNumber(expr.type) && Number(evaluateConstant(expr)) === 0);
}

/** Converts as an assignment, an argument or a `return` does. */
export function convertImplicitly(expr: Expr, type: Type): Expr {
  const from = expr.type;
  const isPointerPair = from.kind === "pointer" && type.kind === "pointer";
  if (isPointerPair && expr.kind !== "null" && from.space === type.space) {
    const isVoid = from.target.kind === "void" || type.target.kind === "void";
    if (!isVoid && !sameType(withoutSign(from.target), withoutSign(type.target))) {
      refuseConversion(expr, type, "Their targets differ; write a cast if that is meant.");
    }
  }
  if (from.kind === "pointer" && type.kind === "number" && type.scalar !== "bool") {
    refuseConversion(expr, type, "");
  }
  const losesValue = type.kind === "void" && from.kind !== "void";
  return losesValue ? refuseConversion(expr, type, "") : convertExplicitly(expr, type);
}

function withoutSign(type: Type): Type {
  return type.kind === "number" ? { ...type, scalar: toUnsigned(type.scalar) } : type;
}

/** Converts as a cast does. */
export function convertExplicitly(expr: Expr, type: Type): Expr {
  const from = expr.type;
  if (sameType(from, type)) {
    return expr;
  }
  if (type.kind === "void") {
    return { kind: "discard", type, operand: expr, span: expr.span };
  }
  if (imageRankOf(from) !== undefined || imageRankOf(type) !== undefined) {
    return refuseConversion(expr, type, "");
  }
  if (type.kind === "pointer") {
    return castToPointer(expr, type);
  }
  if (from.kind === "pointer" && type.kind === "number") {
    if (type.scalar === "bool") {
      return toCondition(expr);
    }
    return isWholeNumber(type)
      ? convertNumber(addressAsInteger(expr, from), type)
      : refuseConversion(expr, type, "");
  }
  if (from.kind !== "number" || type.kind !== "number") {
    const isHalf = from === HALF || type === HALF;
    return refuseConversion(expr, type, isHalf ? "Use vload_half or vstore_half." : "");
  }
  if (from.lanes > 1) {
    const hint = from.lanes === type.lanes ? `Use convert_${describeType(type)}().` : "";
    refuseConversion(expr, type, hint);
  }
  if (from.scalar === "bool" && type.lanes > 1) {
    // In a vector, true is -1.
    const operand = convertNumber(expr, INT);
    return convertNumber({ kind: "unary", type: INT, op: "neg", operand, span: expr.span }, type);
  }
  return convertNumber(expr, type);
}

/** The bytes from the null pointer. Nothing turns such a number back into a pointer. */
function addressAsInteger(operand: Expr, from: PointerType): Expr {
  const { span } = operand;
  const type = { ...from, target: numberType("u8") };
  const a: Expr = { kind: "pointerCast", type, operand, span };
  return { kind: "pointerDifference", type: LONG, a, b: nullPointer(type, span), span };
}

function castToPointer(expr: Expr, type: PointerType): Expr {
  if (isNullConstant(expr)) {
    return nullPointer(type, expr.span);
  }
  if (expr.type.kind !== "pointer") {
    refuseConversion(expr, type, "");
  }
  if (expr.type.space !== type.space) {
    refuseConversion(expr, type, "A pointer cannot change its address space.");
  }
  return { kind: "pointerCast", type, operand: expr, span: expr.span };
}

function refuseConversion(expr: Expr, type: Type, hint: string): never {
  const message = `Cannot convert ${quoteType(expr.type)} to ${quoteType(type)}. ${hint}`;
  return refuse("type-mismatch", expr.span, message.trim());
}
