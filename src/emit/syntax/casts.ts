// Prints conversions of values and of bits.

import { cast, ne } from "../../ir/build.ts";
import type { Cast, Expr, Reinterpret } from "../../ir/expr.ts";
import { bitsOf, integerRange, isFloat, isSigned, toUnsigned } from "../../ir/type.ts";
import { constantLike, constantOf } from "./binary.ts";
import { type Code, called, prefixed, stripped } from "./code.ts";
import { isNarrow } from "./dialect.ts";
import { convertVector } from "./logic.ts";
import type { Printer } from "./printer.ts";
import { fits, wrapped } from "./range.ts";

/** Bounds that constants in the text put on a float. They are infinite if it may be NaN. */
function evidentBounds(expr: Expr): readonly [number, number] {
  const known = constantOf(expr)?.value;
  if (typeof known === "number" && !Number.isNaN(known)) {
    return [known, known];
  }
  if (expr.kind === "binary" && (expr.op === "min" || expr.op === "max")) {
    const [a, b] = [evidentBounds(expr.a), evidentBounds(expr.b)];
    return [Math[expr.op](a[0], b[0]), Math[expr.op](a[1], b[1])];
  }
  return [-Infinity, Infinity];
}

function printFloatToInteger(printer: Printer, { value, type, lanes }: Cast): Code {
  const operand = printer.loose(value);
  const [least, greatest] = integerRange(type);
  const [low, high] = evidentBounds(value);
  const isInRange = low >= least && high <= greatest;
  if (isInRange && lanes === 1) {
    const range = [BigInt(Math.trunc(low)), BigInt(Math.trunc(high))] as const;
    return prefixed(`(${printer.spell(type)})`, operand, type, range);
  }
  if (printer.dialect === "c") {
    return called(printer.helpers.use("saturate", value.type, 1, type), [operand], type);
  }
  return called(`convert_${printer.spell(type, lanes)}${isInRange ? "" : "_sat"}`, [operand], type);
}

function printVectorCast(printer: Printer, { value, type, lanes }: Cast): Code {
  const operand = printer.loose(value);
  const isMask = value.type === "bool";
  const number = isMask ? prefixed("-", operand, operand.type, integerRange("bool")) : operand;
  return { ...convertVector(printer, number, type, lanes), range: wrapped(number.range, type) };
}

function printIntegerCast(printer: Printer, { value, type }: Cast): Code {
  if (value.type === "bool") {
    // Compilers warn about arithmetic on a bare truth value.
    const truth = printer.loose(value);
    return prefixed(`(${printer.spell(type)})`, truth, type, truth.range);
  }
  if (bitsOf(type) <= bitsOf(value.type)) {
    const operand = printer.loose(value);
    // Between two narrow types, a value that fits needs no cast.
    const isKept = isNarrow(value.type) && fits(operand.range, type);
    return isKept ? operand : printer.convert(stripped(operand), type);
  }
  const operand = printer.exact(value);
  // C promotes it to int by itself.
  if (type === "i32" || (isNarrow(type) && fits(operand.range, type))) {
    return operand;
  }
  const converted = printer.convert(stripped(operand), type);
  const isImplicit = !isNarrow(type) && (isSigned(type) || operand.range[0] >= 0n);
  return isImplicit ? { ...converted, bare: stripped(operand) } : converted;
}

export function printCast(printer: Printer, expr: Cast): Code {
  const { value, type } = expr;
  if (type === "bool") {
    return printer.loose(ne(value, constantLike(value, 0)));
  }
  if (isFloat(value.type) && !isFloat(type)) {
    return printFloatToInteger(printer, expr);
  }
  if (expr.lanes > 1) {
    return printVectorCast(printer, expr);
  }
  return isFloat(type)
    ? printer.convert(stripped(printer.exact(value)), type)
    : printIntegerCast(printer, expr);
}

export function printReinterpret(printer: Printer, { value, type, lanes }: Reinterpret): Code {
  if (!isFloat(type) && !isFloat(value.type)) {
    return printer.loose(cast(type, value));
  }
  if (printer.dialect === "opencl") {
    return called(`as_${printer.spell(type, lanes)}`, [printer.typed(value)], type);
  }
  const [from, to] = [toUnsigned(value.type), toUnsigned(type)];
  const helper = printer.helpers.use("bits_as", from, 1, to);
  return printer.convert(called(helper, [printer.loose(cast(from, value))], to), type);
}
