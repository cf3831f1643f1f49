// The constructors of expressions. They check types and never convert or fold: Halide's promotion
// rules are in src/halide. A new node takes its span from its operands until `withSpan` sets one.

import { wrap } from "./arithmetic.ts";
import { assert, nth } from "./assert.ts";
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
import type { Span } from "./source.ts";
import { bitsOf, isFloat, isInteger, type Scalar, type ScalarType, toUnsigned } from "./type.ts";

const INTEGER_OPS: ReadonlySet<BinaryOp> = new Set(["quot", "rem", "shl", "shr"]);
const BITWISE_OPS: ReadonlySet<BinaryOp> = new Set(["and", "or", "xor"]);

function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

function mixText(seed: number, text: string): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) {
    hash = mix(hash, text.charCodeAt(index));
  }
  return hash;
}

type Common = Pick<Expr, "type" | "lanes" | "hash" | "span" | "label">;

function common(tag: string, type: ScalarType, lanes: number, operands: readonly Expr[]): Common {
  let hash = mixText(mixText(lanes, tag), type);
  let span: Span | undefined;
  for (const operand of operands) {
    hash = mix(hash, operand.hash);
    span ??= operand.span;
  }
  return { type, lanes, hash, span, label: undefined };
}

function assertAlike(what: string, a: Expr, b: Expr): void {
  if (a.type !== b.type || a.lanes !== b.lanes) {
    throw new Error(`${what} mixes ${a.type}x${a.lanes} with ${b.type}x${b.lanes}`);
  }
}

function assertIndices(indices: readonly Expr[]): void {
  assert(
    indices.every((index) => index.type === "i32" && index.lanes === 1),
    "an index must be a scalar int32",
  );
}

export function withSpan(expr: Expr, span: Span | undefined): Expr {
  return expr.span === span ? expr : { ...expr, span };
}

export function withLabel(expr: Expr, label: string | undefined): Expr {
  return expr.label === label ? expr : { ...expr, label };
}

export function newVariable(name: string, type: ScalarType = "i32", lanes = 1): Variable {
  return { name, type, lanes };
}

/** The value is wrapped or rounded to fit the type. */
export function constant(type: ScalarType, value: Scalar): Const {
  const fitted = wrap(type, value);
  const hash = mix(bitsOf(type), Number(fitted) * (isFloat(type) ? 65521 : 1));
  return { kind: "const", value: fitted, type, lanes: 1, hash, span: undefined, label: undefined };
}

export function int(value: number): Const {
  return constant("i32", value);
}

export function bool(value: boolean): Const {
  return constant("bool", Number(value));
}

export function ref(variable: Variable): Var {
  const { name, type, lanes } = variable;
  const hash = mixText(lanes, name);
  return { kind: "var", variable, type, lanes, hash, span: undefined, label: undefined };
}

/** Returns the operand itself if it has the type already. */
export function cast(type: ScalarType, value: Expr): Expr {
  if (value.type === type) {
    return value;
  }
  return { kind: "cast", value, ...common("cast", type, value.lanes, [value]) };
}

export function reinterpret(type: ScalarType, value: Expr): Expr {
  assert(bitsOf(type) === bitsOf(value.type), "reinterpret changes the width");
  if (value.type === type) {
    return value;
  }
  return { kind: "reinterpret", value, ...common("bits", type, value.lanes, [value]) };
}

/** With an `original`, the node takes its span and label. */
export function binary(op: BinaryOp, a: Expr, b: Expr, original?: Expr): Expr {
  assertAlike(op, a, b);
  assert(!INTEGER_OPS.has(op) || isInteger(a.type), "this operation needs integers");
  assert(!BITWISE_OPS.has(op) || !isFloat(a.type), "a bitwise operation has float operands");
  // Most nodes are made here, so it does without `common`.
  const { type, lanes } = a;
  const hash = mix(mix(mixText(lanes, op), a.hash), b.hash);
  const span = original?.span ?? a.span ?? b.span;
  return { kind: "binary", op, a, b, type, lanes, hash, span, label: original?.label };
}

export function compare(op: CompareOp, a: Expr, b: Expr): Expr {
  assertAlike(op, a, b);
  return { kind: "compare", op, a, b, ...common(op, "bool", a.lanes, [a, b]) };
}

/** The condition is a scalar, or has as many lanes as the arms. */
export function select(condition: Expr, ifTrue: Expr, ifFalse: Expr): Expr {
  assert(condition.type === "bool", "a condition must be bool");
  assertAlike("select", ifTrue, ifFalse);
  const node = common("select", ifTrue.type, ifTrue.lanes, [condition, ifTrue, ifFalse]);
  return { kind: "select", condition, ifTrue, ifFalse, ...node };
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
  const node = common(name, resultType(name, first.type), first.lanes, args);
  return { kind: "call", name, args, ...node };
}

export function read(source: Source, args: readonly Expr[], element = 0): Expr {
  const isFunc = source.kind === "func";
  const dimensions = isFunc ? source.dimensions : source.dims.length;
  assert(args.length === dimensions, "a read has the wrong number of coordinates");
  assertIndices(args);
  const type = isFunc ? nth(source.types, element) : source.type;
  return { kind: "read", source, args, element, ...common(source.name + element, type, 1, args) };
}

export function undef(type: ScalarType): Expr {
  return { kind: "undef", ...common("undef", type, 1, []) };
}

export function effect(
  kind: Effect["effect"],
  condition: Expr,
  message: Message,
  value: Expr,
): Expr {
  assert(condition.type === "bool", "a condition must be bool");
  const node = common(kind, value.type, 1, [value, condition, ...messageValues(message)]);
  return { kind: "effect", effect: kind, condition, message, value, ...node };
}

export function messageValues(message: Message): Expr[] {
  return message.filter((part) => typeof part !== "string");
}

export function load(buffer: Buffer, indices: readonly Expr[], lanes = 1, isAligned = false): Expr {
  assertIndices(indices);
  return {
    kind: "load",
    buffer,
    indices,
    isAligned,
    ...common(buffer.name, buffer.type, lanes, indices),
  };
}

export function vector(elements: readonly Expr[], lanes = elements.length): Expr {
  assert(elements.length === 1 || elements.length === lanes, "a vector lacks elements");
  return { kind: "vector", elements, ...common("vector", nth(elements, 0).type, lanes, elements) };
}

export function lane(value: Expr, index: number): Expr {
  assert(index < value.lanes, "there is no such lane");
  return { kind: "lane", value, index, ...common(`lane${index}`, value.type, 1, [value]) };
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
