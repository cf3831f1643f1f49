// Types C's operators. Operands arrive as values: arrays have already decayed.

import { defined } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Span } from "../../ir/source.ts";
import { isFloat } from "../../ir/type.ts";
import type { BinaryOp, CompareOp, Expr, Variable } from "../tree.ts";
import {
  BOOL,
  INT,
  LONG,
  lanesOf,
  maskType,
  type NumberType,
  quoteType,
  sameType,
  type Type,
} from "../types.ts";
import {
  commonType,
  constant,
  convertExplicitly,
  convertImplicitly,
  convertNumber,
  expectNumber,
  fold,
  isNullConstant,
  promotedType,
  toCondition,
} from "./convert.ts";
import { expectPointer, expectWritable, isPlace, offset } from "./places.ts";

const ARITHMETIC: ReadonlyMap<string, BinaryOp> = new Map([
  ["+", "add"],
  ["-", "sub"],
  ["*", "mul"],
  ["/", "div"],
  ["%", "rem"],
  ["&", "and"],
  ["|", "or"],
  ["^", "xor"],
  ["<<", "shl"],
  [">>", "shr"],
]);

const COMPARISONS: ReadonlyMap<string, CompareOp> = new Map([
  ["==", "eq"],
  ["!=", "ne"],
  ["<", "lt"],
  ["<=", "le"],
  [">", "gt"],
  [">=", "ge"],
]);

export function isAssignmentOperator(text: string): boolean {
  return text === "=" || (text.endsWith("=") && ARITHMETIC.has(text.slice(0, -1)));
}

export function unary(operator: string, operand: Expr, span: Span): Expr {
  if (operator === "!") {
    return lanesOf(operand.type) > 1
      ? compare("eq", operand, zeroLike(operand), span)
      : truth({ kind: "unary", type: BOOL, op: "not", operand: toCondition(operand), span });
  }
  const type = promotedType(expectNumber(operand, `The operand of '${operator}'`));
  const promoted = convertNumber(operand, type);
  if (operator === "+") {
    return { kind: "convert", type, operand: promoted, span };
  }
  if (operator === "~" && isFloat(type.scalar)) {
    refuse("type-mismatch", span, `'~' needs an integer, not ${quoteType(type)}.`);
  }
  const op = operator === "-" ? "neg" : "not";
  return fold({ kind: "unary", type, op, operand: promoted, span });
}

export function binary(operator: string, a: Expr, b: Expr, span: Span): Expr {
  if (operator === "&&" || operator === "||") {
    return logical(operator === "&&" ? "and" : "or", a, b, span);
  }
  const comparison = COMPARISONS.get(operator);
  if (comparison !== undefined) {
    return compare(comparison, a, b, span);
  }
  const op = defined(ARITHMETIC.get(operator));
  const result = pointerArithmetic(op, a, b, span) ?? arithmetic(op, a, b, span);
  if (result === undefined) {
    const types = `${quoteType(a.type)} and ${quoteType(b.type)}`;
    refuse("type-mismatch", span, `'${operator}' cannot combine ${types}.`);
  }
  return result;
}

function pointerArithmetic(op: BinaryOp, a: Expr, b: Expr, span: Span): Expr | undefined {
  if (a.type.kind === "pointer" && b.type.kind === "pointer") {
    const { target, space } = expectPointer(a);
    const fits = op === "sub" && sameType(target, b.type.target) && space === b.type.space;
    return fits ? { kind: "pointerDifference", type: LONG, a, b, span } : undefined;
  }
  if (a.type.kind === "pointer" && (op === "add" || op === "sub")) {
    return offset(a, b, op === "add" ? 1 : -1, span);
  }
  return b.type.kind === "pointer" && op === "add" ? offset(b, a, 1, span) : undefined;
}

function arithmetic(op: BinaryOp, a: Expr, b: Expr, span: Span): Expr | undefined {
  if (a.type.kind !== "number" || b.type.kind !== "number") {
    return undefined;
  }
  const allowsFloats = op === "add" || op === "sub" || op === "mul" || op === "div";
  if (!allowsFloats && (isFloat(a.type.scalar) || isFloat(b.type.scalar))) {
    return undefined;
  }
  const isShift = op === "shl" || op === "shr";
  if (isShift && b.type.lanes > 1 && b.type.lanes !== a.type.lanes) {
    return undefined;
  }
  const type = isShift ? promotedType(a.type) : commonType(a, b, span);
  return { kind: "binary", type, op, a: convertNumber(a, type), b: convertNumber(b, type), span };
}

/** C's truth values are ints. A condition undoes this conversion. */
function truth(condition: Expr): Expr {
  return convertNumber(condition, INT);
}

function zeroLike(expr: Expr): Expr {
  return convertNumber(constant(INT, 0, expr.span), expectNumber(expr, "This operand"));
}

function compare(op: CompareOp, left: Expr, right: Expr, span: Span): Expr {
  const type = sharedType(left, right, span);
  const [a, b] = [convertOperand(left, type), convertOperand(right, type)];
  if (type.kind !== "number" && type.kind !== "pointer") {
    refuse("type-mismatch", span, `Values of type ${quoteType(type)} cannot be compared.`);
  }
  return type.kind === "number" && type.lanes > 1
    ? { kind: "compare", type: maskType(type), op, a, b, span }
    : truth({ kind: "compare", type: BOOL, op, a, b, span });
}

function logical(op: "and" | "or", left: Expr, right: Expr, span: Span): Expr {
  if (lanesOf(left.type) === 1 && lanesOf(right.type) === 1) {
    const [a, b] = [toCondition(left), toCondition(right)];
    return truth({ kind: "logical", type: BOOL, op, a, b, span });
  }
  const type = commonType(left, right, span);
  const isSet = (side: Expr): Expr => {
    const vector = convertNumber(side, type);
    return compare("ne", vector, zeroLike(vector), span);
  };
  return { kind: "binary", type: maskType(type), op, a: isSet(left), b: isSet(right), span };
}

/** The type to which both sides of a comparison or of `?:` convert. */
function sharedType(a: Expr, b: Expr, span: Span): Type {
  if (a.type.kind === "number" && b.type.kind === "number") {
    return commonType(a, b, span);
  }
  return b.type.kind === "pointer" && isNullConstant(a) ? b.type : a.type;
}

function convertOperand(expr: Expr, type: Type): Expr {
  const areNumbers = expr.type.kind === "number" && type.kind === "number";
  return areNumbers ? convertNumber(expr, type) : convertImplicitly(expr, type);
}

export function cast(operand: Expr, type: Type, span: Span): Expr {
  const result = convertExplicitly({ ...operand, span }, type);
  if (!isPlace(result)) {
    return result;
  }
  // Even a cast that changes nothing cannot be assigned to.
  if (type.kind === "pointer") {
    return { kind: "pointerCast", type, operand: result, span };
  }
  return type.kind === "number" ? { kind: "convert", type, operand: result, span } : result;
}

export function conditional(test: Expr, first: Expr, second: Expr, span: Span): Expr {
  if (test.type.kind === "number" && test.type.lanes > 1) {
    return vectorConditional(test, test.type, first, second, span);
  }
  const condition = toCondition(test);
  const type = sharedType(first, second, span);
  const [ifTrue, ifFalse] = [convertOperand(first, type), convertOperand(second, type)];
  return { kind: "conditional", type, condition, ifTrue, ifFalse, span };
}

function vectorConditional(test: Expr, mask: NumberType, a: Expr, b: Expr, span: Span): Expr {
  const arms = a.type.kind === "number" && sameType(a.type, b.type) ? a.type : undefined;
  const common = arms ?? commonType(a, b, span);
  const type = common.lanes === 1 ? { ...common, lanes: mask.lanes } : common;
  if (isFloat(mask.scalar) || !sameType(maskType(type), maskType(mask))) {
    const types = `${quoteType(maskType(type))} to choose between values of ${quoteType(type)}`;
    refuse("type-mismatch", test.span, `The condition must be ${types}, not ${quoteType(mask)}.`);
  }
  const args = [convertNumber(b, type), convertNumber(a, type), test];
  return { kind: "primitive", type, name: "select", args, span };
}

/** `operator` is `=`, or one such as `+=`. */
export function assignment(operator: string, left: Expr, right: Expr, span: Span): Expr {
  if (operator !== "=") {
    return update(operator.slice(0, -1), left, right, false, span);
  }
  const target = expectWritable(left);
  return {
    kind: "assign",
    type: left.type,
    target,
    value: convertImplicitly(right, left.type),
    span,
  };
}

/** `operator` is `++` or `--`. */
export function increment(operator: string, operand: Expr, isPostfix: boolean, span: Span): Expr {
  const { type } = operand;
  const one = constant(type.kind === "number" ? { ...type, lanes: 1 } : INT, 1, span);
  return update(operator.charAt(0), operand, one, isPostfix, span);
}

function update(operator: string, left: Expr, right: Expr, isPostfix: boolean, span: Span): Expr {
  const target = expectWritable(left);
  const { type } = left;
  const previous: Variable = { name: "previous", type, space: "private", isConst: true, span };
  const read: Expr = { kind: "variable", type, variable: previous, span: left.span };
  const value = convertImplicitly(binary(operator, read, right, span), type);
  return { kind: "assign", type, target, value, previous, yieldsPrevious: isPostfix, span };
}

/** `(type)(parts…)`. */
export function vectorLiteral(type: NumberType, values: readonly Expr[], span: Span): Expr {
  const parts = values.map((part) =>
    convertImplicitly(part, { ...type, lanes: lanesOf(part.type) }),
  );
  const lanes = parts.reduce((sum, part) => sum + lanesOf(part.type), 0);
  if (lanes !== type.lanes) {
    refuse("lane-count", span, `${quoteType(type)} needs ${type.lanes} values, not ${lanes}.`);
  }
  return { kind: "vector", type, parts, span };
}
