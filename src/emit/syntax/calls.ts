// Prints math functions and the other intrinsics.

import { nth } from "../../ir/assert.ts";
import { cast, sub } from "../../ir/build.ts";
import type { Call, Expr } from "../../ir/expr.ts";
import { integerRange, isFloat, isSigned, toUnsigned } from "../../ir/type.ts";
import { type Code, called, literal, prefixed, stripped } from "./code.ts";
import { mathName, promoted } from "./dialect.ts";
import { convertVector, maskType, printLogicalNot, truth } from "./logic.ts";
import type { Printer } from "./printer.ts";
import { wrapped } from "./range.ts";

const BIT_COUNTS = { popcount: "count_ones", clz: "leading_zeros", ctz: "trailing_zeros" } as const;

function printMath(printer: Printer, name: string, args: readonly Expr[]): Code {
  const { type } = nth(args, 0);
  const codes = args.map((arg) => printer.loose(arg));
  return called(mathName(printer.dialect, name, type), codes, type);
}

function printComplement(printer: Printer, value: Expr): Code {
  const operand = printer.loose(value);
  const type = value.lanes > 1 ? value.type : promoted(value.type);
  const range = wrapped([~operand.range[1], ~operand.range[0]], type);
  return prefixed("~", operand, type, range);
}

function printDistance(printer: Printer, { name, args, type }: Call): Code {
  const first = nth(args, 0);
  if (isFloat(type)) {
    return printMath(printer, "fabs", [name === "abs" ? first : sub(first, nth(args, 1))]);
  }
  if (name === "abs" && !isSigned(first.type)) {
    return printer.loose(first);
  }
  if (printer.dialect === "opencl") {
    const codes = args.map((arg) => printer.typed(arg));
    return called(name === "abs" ? "abs" : "abs_diff", codes, type);
  }
  const helper = name === "abs" ? "magnitude" : "abs_diff";
  const codes = args.map((arg) => stripped(printer.exact(arg)));
  return called(printer.helpers.use(helper, first.type, 1, type), codes, type);
}

function printBitCount(printer: Printer, name: keyof typeof BIT_COUNTS, value: Expr): Code {
  const { type, lanes } = value;
  if (printer.dialect === "opencl" && name !== "ctz") {
    return called(name, [printer.typed(value)], type);
  }
  const unsigned = toUnsigned(type);
  const helper = printer.helpers.use(BIT_COUNTS[name], unsigned, lanes);
  const count = called(helper, [printer.exact(cast(unsigned, value))], unsigned);
  return lanes > 1 ? convertVector(printer, count, type, lanes) : printer.convert(count, type);
}

function printClassification(printer: Printer, name: string, value: Expr): Code {
  const operand = printer.loose(value);
  if (value.lanes > 1) {
    return called(name, [operand], maskType(value.type));
  }
  const test = called(name, [operand], "i32", integerRange("bool"));
  // C promises only that true is not 0.
  return printer.dialect === "c" ? truth("!=", test, literal("0", "i32")) : test;
}

export function printCall(printer: Printer, expr: Call): Code {
  const { name, args, type } = expr;
  const first = nth(args, 0);
  switch (name) {
    case "neg":
      return prefixed("-", printer.loose(first), type);
    case "not":
      return type === "bool" ? printLogicalNot(printer, first) : printComplement(printer, first);
    case "abs":
    case "absd":
      return printDistance(printer, expr);
    case "popcount":
    case "clz":
    case "ctz":
      return printBitCount(printer, name, first);
    case "isNan":
    case "isInf":
    case "isFinite":
      return printClassification(printer, name.toLowerCase(), first);
    case "promiseClamped":
      return printer.loose(first);
    case "round":
      return printMath(printer, "rint", args);
    default:
      return printMath(printer, name, args);
  }
}
