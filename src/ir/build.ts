// The constructors of expressions. They check types and never convert or fold: Halide's promotion
// rules are in src/halide. A new node takes its span from its operands until `withSpan` sets one.

import { wrap } from "./arithmetic.ts";
import { assert, nth, unreachable } from "./assert.ts";
import type {
  BinaryOp,
  Buffer,
  CompareOp,
  Const,
  Effect,
  Expr,
  Intrinsic,
  Message,
  Source,
  Var,
  Variable,
} from "./expr.ts";
import { type Compound, mix, mixText, newCompound, newLeaf, newPair } from "./node.ts";
import type { Span } from "./source.ts";
import { bitsOf, isFloat, isInteger, type Scalar, type ScalarType, toUnsigned } from "./type.ts";

function assertAlike(what: string, a: Expr, b: Expr): void {
  if (a.type !== b.type || a.lanes !== b.lanes) {
    throw new Error(`${what} mixes ${a.type}x${a.lanes} with ${b.type}x${b.lanes}`);
  }
}

function assertSuits(op: BinaryOp, type: ScalarType): void {
  if (op === "quot" || op === "rem" || op === "shl" || op === "shr") {
    assert(isInteger(type), "this operation needs integers");
  } else if (op === "and" || op === "or" || op === "xor") {
    assert(!isFloat(type), "a bitwise operation has float operands");
  }
}

function assertIndices(indices: readonly Expr[]): void {
  for (const index of indices) {
    assert(index.type === "i32" && index.lanes === 1, "an index must be a scalar int32");
  }
}

/** A new node like the given one, with neither its span nor its label. */
export function withOperands(expr: Compound, operands: readonly Expr[]): Expr {
  switch (expr.kind) {
    case "undef":
      return undef(expr.type);
    case "cast":
      return cast(expr.type, nth(operands, 0));
    case "reinterpret":
      return reinterpret(expr.type, nth(operands, 0));
    case "lane":
      return lane(nth(operands, 0), expr.index);
    case "select":
      return select(nth(operands, 0), nth(operands, 1), nth(operands, 2));
    case "call":
      return call(expr.name, ...operands);
    case "read":
      return read(expr.source, operands, expr.element);
    case "effect": {
      let next = 2;
      const message = expr.message.map((part) =>
        typeof part === "string" ? part : nth(operands, next++),
      );
      return effect(expr.effect, nth(operands, 0), message, nth(operands, 1));
    }
    case "load":
      return load(expr.buffer, operands, expr.lanes, expr.isAligned);
    case "vector":
      return vector(operands, expr.lanes);
    default:
      return unreachable(expr);
  }
}

export function withOrigin(expr: Expr, span: Span | undefined, label: string | undefined): Expr {
  if (expr.span === span && expr.label === label) {
    return expr;
  }
  switch (expr.kind) {
    case "const":
      return setOrigin(newConstant(expr.type, expr.value), span, label);
    case "var":
      return setOrigin(ref(expr.variable), span, label);
    case "binary":
    case "compare":
      return newPair(expr.kind, expr.op, expr.a, expr.b, span, label);
    default:
      return setOrigin(withOperands(expr, expr.operands), span, label);
  }
}

/** Only for a node that was just made, and that nothing else holds yet. */
export function setOrigin(fresh: Expr, span: Span | undefined, label: string | undefined): Expr {
  const origin: { span: Span | undefined; label: string | undefined } = fresh;
  origin.span = span;
  origin.label = label;
  return fresh;
}

export function withSpan(expr: Expr, span: Span | undefined): Expr {
  return withOrigin(expr, span, expr.label);
}

export function withLabel(expr: Expr, label: string | undefined): Expr {
  return withOrigin(expr, expr.span, label);
}

export function newVariable(name: string, type: ScalarType = "i32", lanes = 1): Variable {
  return { name, type, lanes };
}

function newConstant(type: ScalarType, value: Scalar): Const {
  const fitted = wrap(type, value);
  const hash = mix(bitsOf(type), Number(fitted) * (isFloat(type) ? 65521 : 1));
  return newLeaf("const", type, 1, hash, fitted, undefined);
}

/** Most constants in indices are these. Sharing the nodes shares the algebra's notes too. */
const SMALL_INTS = Array.from({ length: 257 }, (_, value) => newConstant("i32", value));

/** The value is wrapped or rounded to fit the type. */
export function constant(type: ScalarType, value: Scalar): Const {
  const isSmall = type === "i32" && value >= 0 && value < SMALL_INTS.length;
  return (isSmall ? SMALL_INTS[Number(value)] : undefined) ?? newConstant(type, value);
}

export function int(value: number): Const {
  return constant("i32", value);
}

export function bool(value: boolean): Const {
  return constant("bool", Number(value));
}

export function ref(variable: Variable): Var {
  const { name, type, lanes } = variable;
  return newLeaf("var", type, lanes, mixText(lanes, name), undefined, variable);
}

function conversion(kind: "cast" | "reinterpret", type: ScalarType, value: Expr): Expr {
  if (value.type === type) {
    return value;
  }
  const node = newCompound(kind, type, value.lanes, type, [value]);
  node.value = value;
  return node;
}

/** Returns the operand itself if it has the type already. */
export function cast(type: ScalarType, value: Expr): Expr {
  return conversion("cast", type, value);
}

export function reinterpret(type: ScalarType, value: Expr): Expr {
  assert(bitsOf(type) === bitsOf(value.type), "reinterpret changes the width");
  return conversion("reinterpret", type, value);
}

/** With an `original`, the node takes its span and label. */
export function binary(op: BinaryOp, a: Expr, b: Expr, original?: Expr): Expr {
  assertAlike(op, a, b);
  assertSuits(op, a.type);
  return newPair("binary", op, a, b, original?.span ?? a.span ?? b.span, original?.label);
}

/** With an `original`, the node takes its span and label. */
export function compare(op: CompareOp, a: Expr, b: Expr, original?: Expr): Expr {
  assertAlike(op, a, b);
  return newPair("compare", op, a, b, original?.span ?? a.span ?? b.span, original?.label);
}

/** The condition is a scalar, or has as many lanes as the arms. */
export function select(condition: Expr, ifTrue: Expr, ifFalse: Expr): Expr {
  assert(condition.type === "bool", "a condition must be bool");
  assertAlike("select", ifTrue, ifFalse);
  const node = newCompound("select", ifTrue.type, ifTrue.lanes, "?", [condition, ifTrue, ifFalse]);
  node.condition = condition;
  node.ifTrue = ifTrue;
  node.ifFalse = ifFalse;
  return node;
}

function resultType(name: Intrinsic, operand: ScalarType): ScalarType {
  if (name === "isNan" || name === "isInf" || name === "isFinite") {
    return "bool";
  }
  return name === "abs" || name === "absd" ? toUnsigned(operand) : operand;
}

export function call(name: Intrinsic, ...args: readonly Expr[]): Expr {
  const first = nth(args, 0);
  for (const arg of args) {
    assertAlike(name, first, arg);
  }
  const node = newCompound("call", resultType(name, first.type), first.lanes, name, args);
  node.name = name;
  node.args = args;
  return node;
}

export function read(source: Source, args: readonly Expr[], element = 0): Expr {
  const isFunc = source.kind === "func";
  const dimensions = isFunc ? source.dimensions : source.dims.length;
  assert(args.length === dimensions, "a read has the wrong number of coordinates");
  assertIndices(args);
  const type = isFunc ? nth(source.types, element) : source.type;
  const node = newCompound("read", type, 1, source.name, args);
  node.source = source;
  node.args = args;
  node.element = element;
  return node;
}

export function undef(type: ScalarType): Expr {
  return newCompound("undef", type, 1, "undef", []);
}

export function effect(
  kind: Effect["effect"],
  condition: Expr,
  message: Message,
  value: Expr,
): Expr {
  assert(condition.type === "bool", "a condition must be bool");
  const operands = [condition, value, ...messageValues(message)];
  const node = newCompound("effect", value.type, 1, kind, operands);
  node.span = value.span ?? node.span;
  node.effect = kind;
  node.condition = condition;
  node.message = message;
  node.value = value;
  return node;
}

export function messageValues(message: Message): Expr[] {
  return message.filter((part) => typeof part !== "string");
}

export function load(buffer: Buffer, indices: readonly Expr[], lanes = 1, isAligned = false): Expr {
  assertIndices(indices);
  const node = newCompound("load", buffer.type, lanes, buffer.name, indices);
  node.buffer = buffer;
  node.indices = indices;
  node.isAligned = isAligned;
  return node;
}

export function vector(elements: readonly Expr[], lanes = elements.length): Expr {
  assert(elements.length === 1 || elements.length === lanes, "a vector lacks elements");
  const node = newCompound("vector", nth(elements, 0).type, lanes, "vector", elements);
  node.elements = elements;
  return node;
}

export function lane(value: Expr, index: number): Expr {
  assert(index < value.lanes, "there is no such lane");
  const node = newCompound("lane", value.type, 1, String(index), [value]);
  node.value = value;
  node.index = index;
  return node;
}

/** In the shorthands below, a number on the right takes the type of the left operand. */
type Operator = (a: Expr, b: Expr | number) => Expr;

function like(a: Expr, b: Expr | number): Expr {
  return typeof b === "number" ? constant(a.type, b) : b;
}

export const add: Operator = (a, b) => binary("add", a, like(a, b));
export const sub: Operator = (a, b) => binary("sub", a, like(a, b));
export const mul: Operator = (a, b) => binary("mul", a, like(a, b));
export const div: Operator = (a, b) => binary("div", a, like(a, b));
export const mod: Operator = (a, b) => binary("mod", a, like(a, b));
export const min: Operator = (a, b) => binary("min", a, like(a, b));
export const max: Operator = (a, b) => binary("max", a, like(a, b));
export const and: Operator = (a, b) => binary("and", a, like(a, b));
export const or: Operator = (a, b) => binary("or", a, like(a, b));
export const eq: Operator = (a, b) => compare("eq", a, like(a, b));
export const ne: Operator = (a, b) => compare("ne", a, like(a, b));
export const lt: Operator = (a, b) => compare("lt", a, like(a, b));
export const le: Operator = (a, b) => compare("le", a, like(a, b));
export const gt: Operator = (a, b) => compare("gt", a, like(a, b));
export const ge: Operator = (a, b) => compare("ge", a, like(a, b));

export function not(value: Expr): Expr {
  return call("not", value);
}

/** Halide's clamp: `low` wins if the bounds cross. */
export function clamp(value: Expr, low: Expr | number, high: Expr | number): Expr {
  return max(min(value, high), low);
}

export function allOf(conditions: readonly Expr[]): Expr {
  return conditions.length === 0 ? bool(true) : conditions.reduce((a, b) => and(a, b));
}
