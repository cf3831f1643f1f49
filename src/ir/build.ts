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

const LARGEST_SIZE = 2 ** 28;

type Summary = Pick<Expr, "hash" | "size" | "readsMemory" | "span" | "label">;
type Draft<Node> = Node extends Expr ? Omit<Node, keyof Summary> : never;

/** Gives a new node what it derives from its operands. */
function complete(draft: Draft<Expr>, tag: string, operands: readonly Expr[]): Expr {
  let hash = mixText(mixText(draft.lanes, tag), draft.type);
  let size = 1;
  let readsMemory = draft.kind === "read" || draft.kind === "load";
  let span: Span | undefined;
  for (const operand of operands) {
    hash = mix(hash, operand.hash);
    size = Math.min(size + operand.size, LARGEST_SIZE);
    readsMemory ||= operand.readsMemory;
    span ??= operand.span;
  }
  return Object.assign(draft, { hash, size, readsMemory, span, label: undefined });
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

export function withOrigin(expr: Expr, span: Span | undefined, label: string | undefined): Expr {
  if (expr.span === span && expr.label === label) {
    return expr;
  }
  // A spread that meets many kinds of object is slow, and gives each copy a layout of its own.
  return expr.kind === "binary"
    ? newBinary(expr.op, expr.a, expr.b, span, label)
    : { ...expr, span, label };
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

/** The value is wrapped or rounded to fit the type. */
export function constant(type: ScalarType, value: Scalar): Const {
  const fitted = wrap(type, value);
  const hash = mix(bitsOf(type), Number(fitted) * (isFloat(type) ? 65521 : 1));
  return {
    kind: "const",
    type,
    lanes: 1,
    hash,
    size: 1,
    readsMemory: false,
    span: undefined,
    label: undefined,
    value: fitted,
  };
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
  return {
    kind: "var",
    type,
    lanes,
    hash,
    size: 1,
    readsMemory: false,
    span: undefined,
    label: undefined,
    variable,
  };
}

/** Returns the operand itself if it has the type already. */
export function cast(type: ScalarType, value: Expr): Expr {
  if (value.type === type) {
    return value;
  }
  return complete({ kind: "cast", type, lanes: value.lanes, value }, "cast", [value]);
}

export function reinterpret(type: ScalarType, value: Expr): Expr {
  assert(bitsOf(type) === bitsOf(value.type), "reinterpret changes the width");
  if (value.type === type) {
    return value;
  }
  return complete({ kind: "reinterpret", type, lanes: value.lanes, value }, "bits", [value]);
}

/** With an `original`, the node takes its span and label. */
export function binary(op: BinaryOp, a: Expr, b: Expr, original?: Expr): Expr {
  assertAlike(op, a, b);
  assert(!INTEGER_OPS.has(op) || isInteger(a.type), "this operation needs integers");
  assert(!BITWISE_OPS.has(op) || !isFloat(a.type), "a bitwise operation has float operands");
  return newBinary(op, a, b, original?.span ?? a.span ?? b.span, original?.label);
}

/** Most nodes are made here, so it does without `complete`. */
function newBinary(op: BinaryOp, a: Expr, b: Expr, span?: Span, label?: string): Expr {
  const { type, lanes } = a;
  const hash = mix(mix(mixText(lanes, op), a.hash), b.hash);
  const size = Math.min(1 + a.size + b.size, LARGEST_SIZE);
  const readsMemory = a.readsMemory || b.readsMemory;
  return { kind: "binary", type, lanes, hash, size, readsMemory, span, label, op, a, b };
}

export function compare(op: CompareOp, a: Expr, b: Expr): Expr {
  assertAlike(op, a, b);
  return complete({ kind: "compare", type: "bool", lanes: a.lanes, op, a, b }, op, [a, b]);
}

/** The condition is a scalar, or has as many lanes as the arms. */
export function select(condition: Expr, ifTrue: Expr, ifFalse: Expr): Expr {
  assert(condition.type === "bool", "a condition must be bool");
  assertAlike("select", ifTrue, ifFalse);
  const { type, lanes } = ifTrue;
  const operands = [condition, ifTrue, ifFalse];
  return complete({ kind: "select", type, lanes, condition, ifTrue, ifFalse }, "select", operands);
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
  const type = resultType(name, first.type);
  return complete({ kind: "call", type, lanes: first.lanes, name, args }, name, args);
}

export function read(source: Source, args: readonly Expr[], element = 0): Expr {
  const isFunc = source.kind === "func";
  const dimensions = isFunc ? source.dimensions : source.dims.length;
  assert(args.length === dimensions, "a read has the wrong number of coordinates");
  assertIndices(args);
  const type = isFunc ? nth(source.types, element) : source.type;
  return complete(
    { kind: "read", type, lanes: 1, source, args, element },
    source.name + element,
    args,
  );
}

export function undef(type: ScalarType): Expr {
  return complete({ kind: "undef", type, lanes: 1 }, "undef", []);
}

export function effect(
  kind: Effect["effect"],
  condition: Expr,
  message: Message,
  value: Expr,
): Expr {
  assert(condition.type === "bool", "a condition must be bool");
  return complete(
    { kind: "effect", type: value.type, lanes: 1, effect: kind, condition, message, value },
    kind,
    [value, condition, ...messageValues(message)],
  );
}

export function messageValues(message: Message): Expr[] {
  return message.filter((part) => typeof part !== "string");
}

export function load(buffer: Buffer, indices: readonly Expr[], lanes = 1, isAligned = false): Expr {
  assertIndices(indices);
  const { name, type } = buffer;
  return complete({ kind: "load", type, lanes, buffer, indices, isAligned }, name, indices);
}

export function vector(elements: readonly Expr[], lanes = elements.length): Expr {
  assert(elements.length === 1 || elements.length === lanes, "a vector lacks elements");
  const { type } = nth(elements, 0);
  return complete({ kind: "vector", type, lanes, elements }, "vector", elements);
}

export function lane(value: Expr, index: number): Expr {
  assert(index < value.lanes, "there is no such lane");
  return complete({ kind: "lane", type: value.type, lanes: 1, value, index }, `lane${index}`, [
    value,
  ]);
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
