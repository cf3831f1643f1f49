// Prints comparisons, logical operations and selects. A vector of bools is a mask: a vector of
// signed integers, as wide as the values that were compared, whose lanes are 0 or -1.

import { evaluateCompare } from "../../ir/arithmetic.ts";
import { defined } from "../../ir/assert.ts";
import { and, cast, compare, not, or } from "../../ir/build.ts";
import type { Compare, CompareOp, Expr, Select } from "../../ir/expr.ts";
import { C_SYMBOLS } from "../../ir/symbols.ts";
import { bitsOf, findType, integerRange, isFloat, type ScalarType } from "../../ir/type.ts";
import { operands } from "./binary.ts";
import {
  type Code,
  called,
  conditional,
  infix,
  literal,
  type Operator,
  prefixed,
  stripped,
} from "./code.ts";
import { promoted } from "./dialect.ts";
import type { Printer } from "./printer.ts";
import { union } from "./range.ts";

const MIRRORED = { eq: "eq", ne: "ne", lt: "gt", le: "ge", gt: "lt", ge: "le" } as const;

const LOGICAL = { and: "&&", or: "||", xor: "!=" } as const;
const BITWISE = { and: "&", or: "|", xor: "^" } as const;

/** The type of the mask that comparing values of a type gives, and that selects between them. */
export function maskType(type: ScalarType): ScalarType {
  return defined(findType("int", bitsOf(type)));
}

export function convertVector(printer: Printer, code: Code, type: ScalarType, lanes: number): Code {
  return code.type === type ? code : called(`convert_${printer.spell(type, lanes)}`, [code], type);
}

/** A scalar test. C gives it the type int. */
export function truth(operator: Operator, a: Code, b: Code): Code {
  return infix(operator, a, b, "i32", integerRange("bool"));
}

/** The result of a comparison with a constant, if the other side's range decides it. */
function decide(op: CompareOp, a: Code, b: Code): boolean | undefined {
  if (a.range[0] !== a.range[1] && b.range[0] !== b.range[1]) {
    return undefined;
  }
  const atOneEnd = evaluateCompare(op, a.range[0], b.range[1]);
  const atOther = evaluateCompare(op, a.range[1], b.range[0]);
  const areApart = a.range[1] < b.range[0] || b.range[1] < a.range[0];
  return atOneEnd === atOther && (areApart || (op !== "eq" && op !== "ne")) ? atOneEnd : undefined;
}

export function printCompare(printer: Printer, { op, a, b, lanes }: Compare): Code {
  if (a.type === "bool") {
    return printer.loose(compare(op, cast("u8", a), cast("u8", b)));
  }
  if (a.kind === "const" && b.kind !== "const") {
    return printer.loose(compare(MIRRORED[op], b, a));
  }
  if (lanes > 1) {
    return infix(C_SYMBOLS[op], ...operands(printer, a, b), maskType(a.type));
  }
  const [left, right] = [printer.exact(a), printer.exact(b)];
  // Compilers warn about a test such as `unsigned >= 0`.
  const known = isFloat(a.type) ? undefined : decide(op, left, right);
  if (known !== undefined) {
    return literal(String(known), "bool");
  }
  return truth(C_SYMBOLS[op], left, b.kind === "const" ? stripped(right) : right);
}

export function printLogical(printer: Printer, op: keyof typeof LOGICAL, a: Expr, b: Expr): Code {
  const [left, right] = [printer.loose(a), printer.loose(b)];
  if (a.lanes === 1) {
    return truth(LOGICAL[op], left, right);
  }
  return infix(BITWISE[op], left, convertVector(printer, right, left.type, a.lanes), left.type);
}

export function printLogicalNot(printer: Printer, value: Expr): Code {
  const operand = printer.loose(value);
  return value.lanes > 1
    ? prefixed("~", operand, operand.type)
    : prefixed("!", operand, "i32", integerRange("bool"));
}

export function printSelect(printer: Printer, expr: Select): Code {
  const { condition, ifTrue, ifFalse, type, lanes } = expr;
  if (type === "bool" && condition.lanes > 1) {
    return printer.loose(or(and(condition, ifTrue), and(not(condition), ifFalse)));
  }
  const test = printer.loose(condition);
  const [a, b] = [printer.exact(ifTrue), printer.exact(ifFalse)];
  const range = union(a.range, b.range);
  if (condition.lanes > 1) {
    const mask = convertVector(printer, test, maskType(type), lanes);
    return called("select", [b, a, mask], type, range);
  }
  if (lanes > 1) {
    return conditional(test, a, convertVector(printer, b, a.type, lanes), a.type, range);
  }
  return conditional(test, a, b, promoted(type), range);
}
