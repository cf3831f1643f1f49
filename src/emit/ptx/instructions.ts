// Chooses the instruction for the root of a scalar expression that `expand` leaves as it is. Only
// the last instruction writes the result, so the result's register may also be an operand.

import { fitsType } from "../../ir/algebra/range.ts";
import { nth } from "../../ir/assert.ts";
import { call, cast, eq } from "../../ir/build.ts";
import type { Binary, Call, Cast, Expr, Intrinsic } from "../../ir/expr.ts";
import { bitsOf, isFloat, isInteger, isSigned, toUnsigned } from "../../ir/type.ts";
import { isProduct } from "./expand.ts";
import { isLibraryFunction } from "./math/library.ts";
import { isNarrowInteger, memorySuffix, type Operand, registerType, valueSuffix } from "./types.ts";
import type { Values } from "./values.ts";

/** An opcode and its operands, without the register for the result. */
export type Instruction = readonly [opcode: string, ...operands: Operand[]];

const ROUNDINGS: ReadonlyMap<Intrinsic, string> = new Map([
  ["floor", "rmi"],
  ["ceil", "rpi"],
  ["round", "rni"],
  ["trunc", "rzi"],
]);

const FLOAT_TESTS: ReadonlyMap<Intrinsic, string> = new Map([
  ["isNan", "notanumber"],
  ["isInf", "infinite"],
  ["isFinite", "finite"],
]);

/** Whether the operand's register holds the result of the cast already. */
export function changesNoBit({ type, value }: Cast, { facts }: Values): boolean {
  if (!isInteger(type) || registerType(type) !== registerType(value.type)) {
    return false;
  }
  return !isNarrowInteger(type) || fitsType(facts.rangeOf(value), type);
}

function zeroIf(
  values: Values,
  condition: Expr,
  expr: Expr,
  instruction: Instruction,
): Instruction {
  const result = values.temporary(expr.type, instruction);
  return [`selp.${registerType(expr.type)}`, "0", result, values.operand(condition)];
}

function convert(values: Values, expr: Cast): Instruction {
  const { type, value } = expr;
  const [to, from, operand] = [valueSuffix(type), valueSuffix(value.type), values.register(value)];
  if (isFloat(type)) {
    return [value.type === "f32" ? "cvt.f64.f32" : `cvt.rn.${to}.${from}`, operand];
  }
  if (!isFloat(value.type)) {
    return [`cvt.${to}.${isNarrowInteger(type) ? memorySuffix(type) : from}`, operand];
  }
  const truncation: Instruction = [`cvt.rzi.${memorySuffix(type)}.${from}`, operand];
  // With 64 bits on either side, the hardware turns NaN into the lowest integer, not into 0.
  const isWide = bitsOf(type) === 64 || value.type === "f64";
  return isWide ? zeroIf(values, call("isNan", value), expr, truncation) : truncation;
}

function divide(values: Values, expr: Binary): Instruction {
  const { op, a, b, type } = expr;
  const [dividend, divisor] = [values.facts.rangeOf(a), values.facts.rangeOf(b)];
  const suffix = valueSuffix(dividend.low >= 0 && divisor.low >= 0 ? toUnsigned(type) : type);
  const opcode = `${op === "quot" ? "div" : "rem"}.${suffix}`;
  if (divisor.low > 0 || divisor.high < 0) {
    return [opcode, values.operand(a), values.operand(b)];
  }
  return zeroIf(values, eq(b, 0), expr, [opcode, values.operand(a), values.register(b)]);
}

/** The 32-bit factor of a 64-bit product with a small constant. */
function narrowFactor({ a, b, type }: Binary, { facts }: Values): Expr | undefined {
  const narrow = type === "i64" ? "i32" : "u32";
  const isWidened = bitsOf(type) === 64 && a.kind === "cast" && a.value.type === narrow;
  return isWidened && b.kind === "const" && fitsType(facts.rangeOf(b), narrow)
    ? a.value
    : undefined;
}

function multiply(values: Values, product: Binary): Instruction {
  const { a, b, type } = product;
  const factor = narrowFactor(product, values);
  const form = factor ? `wide.${valueSuffix(factor.type)}` : `lo.${valueSuffix(type)}`;
  return [`mul.${form}`, values.operand(factor ?? a), values.operand(b)];
}

/** Not for 64 bits: of `mul.wide` and `add`, the assembler makes better code than of `mad.wide`. */
function multiplyAndAdd(values: Values, { a, b, type }: Binary): Instruction | undefined {
  const [product, addend] = isProduct(b) ? [b, a] : [a, b];
  return isProduct(product) && registerType(type) === "b32"
    ? [`mad.lo.${valueSuffix(type)}`, ...[product.a, product.b, addend].map(values.operand)]
    : undefined;
}

function binaryOpcode({ op, type }: Binary, { mayContract }: Values): string {
  if (op === "and" || op === "or" || op === "xor") {
    return `${op}.${registerType(type)}`;
  }
  if (!isFloat(type) || op === "min" || op === "max") {
    return `${op}.${valueSuffix(type)}`;
  }
  // The assembler fuses no operation that names its rounding.
  return mayContract && op !== "div" ? `${op}.${type}` : `${op}.rn.${type}`;
}

function arithmetic(values: Values, expr: Binary): Instruction {
  const { op, a, b, type } = expr;
  if (op === "quot" || op === "rem") {
    return divide(values, expr);
  }
  if (op === "shl" || op === "shr") {
    const suffix = op === "shl" ? registerType(type) : valueSuffix(type);
    return [`${op}.${suffix}`, values.operand(a), values.operand(cast("u32", b))];
  }
  if (op === "mul" && isInteger(type)) {
    return multiply(values, expr);
  }
  const fused = op === "add" ? multiplyAndAdd(values, expr) : undefined;
  return fused ?? [binaryOpcode(expr, values), values.operand(a), values.operand(b)];
}

function callOpcode({ name, args }: Call): string {
  const { type } = nth(args, 0);
  if (ROUNDINGS.has(name)) {
    return `cvt.${ROUNDINGS.get(name)}.${type}.${type}`;
  }
  if (FLOAT_TESTS.has(name)) {
    return `testp.${FLOAT_TESTS.get(name)}.${type}`;
  }
  if (name === "not" || name === "clz" || name === "popcount") {
    return `${name === "popcount" ? "popc" : name}.${registerType(type)}`;
  }
  return name === "sqrt" || name === "fma" ? `${name}.rn.${type}` : `${name}.${valueSuffix(type)}`;
}

function intrinsic(values: Values, expr: Call): Instruction {
  const { name, args, type } = expr;
  if (isLibraryFunction(name)) {
    return ["call", values.callee(name, type), `(${args.map(values.register).join(", ")})`];
  }
  const instruction: Instruction = [callOpcode(expr), ...args.map(values.operand)];
  const isCount = name === "clz" || name === "popcount";
  return isCount && bitsOf(type) === 64
    ? [`cvt.${isSigned(type) ? "s" : "u"}64.u32`, values.temporary("u32", instruction)]
    : instruction;
}

export function instructionFor(values: Values, expr: Expr): Instruction {
  switch (expr.kind) {
    case "cast":
      return convert(values, expr);
    case "reinterpret":
      return [`mov.b${bitsOf(expr.type)}`, values.register(expr.value)];
    case "binary":
      return arithmetic(values, expr);
    case "compare": {
      // PTX's plain `ne` is false for NaN.
      const test = expr.op === "ne" && isFloat(expr.a.type) ? "neu" : expr.op;
      return [`setp.${test}.${valueSuffix(expr.a.type)}`, ...[expr.a, expr.b].map(values.operand)];
    }
    case "select": {
      const operands = [expr.ifTrue, expr.ifFalse, expr.condition].map(values.operand);
      return [`selp.${registerType(expr.type)}`, ...operands];
    }
    case "call":
      return intrinsic(values, expr);
    default:
      throw new Error(`no instruction computes a ${expr.kind}`);
  }
}
