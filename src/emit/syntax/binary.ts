// Prints arithmetic, bitwise and shift operations, and min and max.

import { unreachable } from "../../ir/assert.ts";
import { and, binary, cast, constant, ne, vector } from "../../ir/build.ts";
import type { Binary, Const, Expr } from "../../ir/expr.ts";
import { C_SYMBOLS, type InfixOp } from "../../ir/symbols.ts";
import {
  bitsOf,
  integerRange,
  isFloat,
  isSigned,
  type ScalarType,
  toUnsigned,
} from "../../ir/type.ts";
import { type Code, called, infix, prefixed, stripped } from "./code.ts";
import { isNarrow, promoted } from "./dialect.ts";
import type { HelperName } from "./helpers.ts";
import { printLogical } from "./logic.ts";
import type { Printer } from "./printer.ts";
import { binaryRange, fits, includes, isWithin, wrapped } from "./range.ts";

/** The scalar that fills all lanes, or the expression itself if it is a scalar. */
function uniformValue(expr: Expr): Expr | undefined {
  if (expr.kind === "vector") {
    return expr.elements.length === 1 ? expr.elements[0] : undefined;
  }
  return expr.lanes === 1 ? expr : undefined;
}

export function constantOf(expr: Expr): Const | undefined {
  const value = uniformValue(expr);
  return value?.kind === "const" ? value : undefined;
}

export function constantLike(shape: Expr, value: number | bigint): Expr {
  const scalar = constant(shape.type, value);
  return shape.lanes > 1 ? vector([scalar], shape.lanes) : scalar;
}

/**
 * The two sides of an operator. One of a vector operation's may stay a scalar, and one of a scalar
 * operation's may do without the cast or the suffix that the other makes needless.
 */
export function operands(printer: Printer, a: Expr, b: Expr, isMask = false): [Code, Code] {
  const print = (expr: Expr): Code =>
    expr.kind === "const" ? printer.constant(expr, isMask) : printer.loose(expr);
  if (a.lanes === 1) {
    return [print(a), print(b)];
  }
  const asScalar = (expr: Expr): Code => printer.convert(print(expr), expr.type);
  const [left, right] = [uniformValue(a), uniformValue(b)];
  if (right !== undefined) {
    return [print(a), asScalar(right)];
  }
  return [left === undefined ? print(a) : asScalar(left), print(b)];
}

function apply(op: InfixOp, a: Code, b: Code, { type, lanes }: Expr): Code {
  if (isFloat(type)) {
    return infix(C_SYMBOLS[op], a, b, type);
  }
  const computed = lanes > 1 ? type : promoted(type);
  const range = wrapped(binaryRange(op, a.range, b.range), computed);
  if (lanes > 1 || op === "shl" || op === "shr") {
    return infix(C_SYMBOLS[op], a, lanes > 1 ? b : stripped(b), computed, range);
  }
  // A constant loses its suffix, rather than the other side its cast.
  const isLeftBare = a.bare !== undefined && (b.bare === undefined || a.range[0] === a.range[1]);
  const [left, right] = isLeftBare ? [stripped(a), b] : [a, stripped(b)];
  return infix(C_SYMBOLS[op], left, right, computed, range);
}

/** On narrow scalars, an operation whose low bits do not depend on its operands' high bits. */
function applyLoosely(printer: Printer, op: InfixOp, a: Code, b: Code, expr: Expr): Code {
  const isSafe = (left: Code, right: Code): boolean =>
    fits(binaryRange(op, left.range, right.range), "i32");
  if (expr.lanes > 1 || !isNarrow(expr.type) || isSafe(a, b)) {
    return apply(op, a, b, expr);
  }
  const [left, right] = [printer.narrow(a, expr.type), printer.narrow(b, expr.type)];
  if (isSafe(left, right)) {
    return apply(op, left, right, expr);
  }
  const unsigned = infix(C_SYMBOLS[op], printer.convert(left, "u32"), right, "u32");
  return printer.convert(unsigned, expr.type);
}

/** The `x` of `0 - x` or `x * -1`. */
function negatedOperand({ op, a, b }: Binary): Expr | undefined {
  if (op === "sub" && constantOf(a)?.value === 0) {
    return b;
  }
  return op === "mul" && constantOf(b)?.value === -1 ? a : undefined;
}

function printSimple(printer: Printer, op: InfixOp, expr: Binary): Code {
  const { a, b, type } = expr;
  const right = constantOf(b)?.value ?? 0;
  const canNegate = right < 0 && (isFloat(type) || right > integerRange(type)[0]);
  if (canNegate && (op === "add" || op === "sub")) {
    return printer.loose(binary(op === "add" ? "sub" : "add", a, constantLike(b, -right)));
  }
  const negated = negatedOperand(expr);
  if (negated !== undefined && type === "i32") {
    const operand = printer.loose(negated);
    return prefixed("-", operand, type, wrapped([-operand.range[1], -operand.range[0]], type));
  }
  if (negated !== undefined && type === "i16" && printer.dialect === "opencl") {
    const helper = printer.helpers.use("negate", type, expr.lanes);
    return called(helper, [printer.exact(negated)], type);
  }
  const isBitwise = op === "and" || op === "or" || op === "xor";
  return applyLoosely(printer, op, ...operands(printer, a, b, isBitwise), expr);
}

/** Calls a helper, which for a narrow scalar is the one for int. */
function callHelper(printer: Printer, name: HelperName, expr: Binary): Code {
  const type = expr.lanes > 1 ? expr.type : promoted(expr.type);
  const [a, b] = [printer.exact(expr.a), printer.exact(expr.b)];
  const range = isFloat(type) ? undefined : wrapped(binaryRange(expr.op, a.range, b.range), type);
  return called(printer.helpers.use(name, type, expr.lanes), [a, b].map(stripped), type, range);
}

function log2(value: bigint): number | undefined {
  return value > 0n && (value & (value - 1n)) === 0n ? value.toString(2).length - 1 : undefined;
}

function printDivision(printer: Printer, op: "div" | "mod" | "quot" | "rem", expr: Binary): Code {
  const [looseA, looseB] = operands(printer, expr.a, expr.b);
  const [a, b] = [printer.narrow(looseA, expr.type), printer.narrow(looseB, expr.type)];
  const isQuotient = op === "div" || op === "quot";
  const truncates = op === "quot" || op === "rem" || a.range[0] >= 0n;
  if (truncates) {
    const isSafe = !includes(b.range, 0n) && !includes(b.range, -1n);
    const guarded = isQuotient ? "safe_div" : "safe_mod";
    return isSafe ? apply(op, a, b, expr) : callHelper(printer, guarded, expr);
  }
  const shift = b.range[0] === b.range[1] ? log2(b.range[0]) : undefined;
  if (shift !== undefined) {
    return printer.loose(
      isQuotient
        ? binary("shr", expr.a, constantLike(expr, shift))
        : and(expr.a, constantLike(expr, b.range[0] - 1n)),
    );
  }
  if (b.range[0] > 0n) {
    return callHelper(printer, isQuotient ? "floor_div" : "floor_mod", expr);
  }
  return callHelper(printer, isQuotient ? "euclid_div" : "euclid_mod", expr);
}

function printShiftCount(printer: Printer, { a, b, type, lanes }: Binary): Code {
  const bits = BigInt(bitsOf(type));
  const known = constantOf(b);
  if (known !== undefined) {
    return printer.constant(constant("i32", BigInt(known.value) & (bits - 1n)));
  }
  const [, count] = operands(printer, a, b);
  if (isWithin(count.range, [0n, bits - 1n])) {
    return count;
  }
  // OpenCL masks a count by itself, but a narrow scalar's as if it were an int.
  if (printer.dialect === "opencl" && (lanes > 1 || !isNarrow(type))) {
    return { ...count, bare: undefined, range: [0n, bits - 1n] };
  }
  return printer.loose(and(b, Number(bits) - 1));
}

function printShift(printer: Printer, op: "shl" | "shr", expr: Binary): Code {
  const count = printShiftCount(printer, expr);
  const value = printer.exact(expr.a);
  const computed = promoted(expr.type);
  const isDefined =
    value.range[0] >= 0n && fits(binaryRange(op, value.range, count.range), computed);
  if (op === "shr" || printer.dialect === "opencl" || !isSigned(computed) || isDefined) {
    return apply(op, value, count, expr);
  }
  // C leaves it undefined to shift a negative value left, or a bit into the sign.
  const unsigned = toUnsigned(computed);
  const shifted = infix("<<", printer.convert(value, unsigned), stripped(count), unsigned);
  return printer.convert(shifted, expr.type);
}

/** Calls min, max or clamp. OpenCL's are overloaded, so their operands must agree in type. */
function callOrdering(printer: Printer, name: HelperName, args: readonly Code[], expr: Expr): Code {
  const common = expr.lanes > 1 ? expr.type : promoted(expr.type);
  if (printer.dialect === "c" || name === "safe_clamp") {
    return called(printer.helpers.use(name, common, expr.lanes), args.map(stripped), common);
  }
  const type: ScalarType = args.every((arg) => arg.type === expr.type) ? expr.type : common;
  const builtIn = isFloat(type) && name !== "clamp" ? `f${name}` : name;
  const converted = args.map((arg) => printer.convert(arg, type));
  return called(builtIn, converted, type);
}

/** `inner` is the first operand of `outer`, and one is a min and the other a max. */
function printClamp(printer: Printer, outer: Binary, inner: Binary): Code | undefined {
  const lowWins = outer.op === "max";
  const [lowExpr, highExpr] = lowWins ? [outer.b, inner.b] : [inner.b, outer.b];
  const [lowest, highest] = [constantOf(lowExpr)?.value, constantOf(highExpr)?.value];
  const areConstant = lowest !== undefined && highest !== undefined;
  const areOrdered = areConstant && lowest <= highest;
  // OpenCL's integer clamp is min(max(x, low), high), and our C one is the other way round.
  const isOpenCL = printer.dialect === "opencl";
  const isBuiltIn = isOpenCL && !lowWins && !isFloat(outer.type) && !areConstant;
  if (!areOrdered && !isBuiltIn && !lowWins) {
    return undefined;
  }
  const [x, low, high] = [inner.a, lowExpr, highExpr].map((arg) => printer.exact(arg)) as [
    Code,
    Code,
    Code,
  ];
  const isOrdered = areOrdered || (!isFloat(outer.type) && low.range[1] <= high.range[0]);
  const name = isOpenCL && !isOrdered && !isBuiltIn ? "safe_clamp" : "clamp";
  const [first, second] = lowWins ? [high, low] : [low, high];
  const range = binaryRange(outer.op, binaryRange(inner.op, x.range, first.range), second.range);
  return { ...callOrdering(printer, name, [x, low, high], outer), range };
}

function printMinMax(printer: Printer, op: "min" | "max", expr: Binary): Code {
  const inner = expr.a;
  const isClamp = inner.kind === "binary" && inner.op === (op === "min" ? "max" : "min");
  const clamp = isClamp ? printClamp(printer, expr, inner) : undefined;
  if (clamp !== undefined) {
    return clamp;
  }
  const [a, b] = [printer.exact(expr.a), printer.exact(expr.b)];
  return { ...callOrdering(printer, op, [a, b], expr), range: binaryRange(op, a.range, b.range) };
}

/** Arithmetic on bools is that of one-bit integers. */
function printOnBools(printer: Printer, { op, a, b }: Binary): Code {
  if (op === "and" || op === "or" || op === "xor") {
    return printLogical(printer, op, a, b);
  }
  const wide = binary(op, cast("u8", a), cast("u8", b));
  return printer.loose(ne(and(wide, constantLike(wide, 1)), constantLike(wide, 0)));
}

export function printBinary(printer: Printer, expr: Binary): Code {
  const { op, type } = expr;
  if (type === "bool") {
    return printOnBools(printer, expr);
  }
  switch (op) {
    case "add":
    case "sub":
    case "mul":
    case "and":
    case "or":
    case "xor":
      return printSimple(printer, op, expr);
    case "div":
    case "quot":
      return isFloat(type) ? printSimple(printer, op, expr) : printDivision(printer, op, expr);
    case "mod":
    case "rem":
      return isFloat(type)
        ? callHelper(printer, "floor_mod", expr)
        : printDivision(printer, op, expr);
    case "shl":
    case "shr":
      return printShift(printer, op, expr);
    case "min":
    case "max":
      return printMinMax(printer, op, expr);
    default:
      return unreachable(op);
  }
}
