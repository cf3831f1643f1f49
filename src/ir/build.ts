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

/** What a node derives from its operands. */
type Summary = Pick<Expr, "hash" | "size" | "readsMemory" | "span">;

function summarize(tag: string, operands: readonly Expr[]): Summary {
  let hash = mixText(0, tag);
  let size = 1;
  let readsMemory = false;
  let span: Span | undefined;
  for (const operand of operands) {
    hash = mix(hash, operand.hash);
    size = Math.min(size + operand.size, LARGEST_SIZE);
    readsMemory ||= operand.readsMemory;
    span ??= operand.span;
  }
  return { hash, size, readsMemory, span };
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

/**
 * Spreading a node would give each copy a layout of its own in the engine, which slows every pass.
 * So the common kinds are constructed again.
 */
function copyOf(expr: Expr): Expr {
  switch (expr.kind) {
    case "const":
      return constant(expr.type, expr.value);
    case "var":
      return ref(expr.variable);
    case "cast":
      return cast(expr.type, expr.value);
    case "compare":
      return compare(expr.op, expr.a, expr.b);
    case "select":
      return select(expr.condition, expr.ifTrue, expr.ifFalse);
    case "call":
      return call(expr.name, ...expr.args);
    case "read":
      return read(expr.source, expr.args, expr.element);
    case "load":
      return load(expr.buffer, expr.indices, expr.lanes, expr.isAligned);
    default:
      return { ...expr };
  }
}

export function withOrigin(expr: Expr, span: Span | undefined, label: string | undefined): Expr {
  if (expr.span === span && expr.label === label) {
    return expr;
  }
  if (expr.kind === "binary") {
    return newBinary(expr.op, expr.a, expr.b, span, label);
  }
  return setOrigin(copyOf(expr), span, label);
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
  const { hash, size, readsMemory, span } = summarize(type, [value]);
  return {
    kind: "cast",
    type,
    lanes: value.lanes,
    hash,
    size,
    readsMemory,
    span,
    label: undefined,
    value,
  };
}

export function reinterpret(type: ScalarType, value: Expr): Expr {
  assert(bitsOf(type) === bitsOf(value.type), "reinterpret changes the width");
  if (value.type === type) {
    return value;
  }
  const { hash, size, readsMemory, span } = summarize("bits", [value]);
  return {
    kind: "reinterpret",
    type,
    lanes: value.lanes,
    hash,
    size,
    readsMemory,
    span,
    label: undefined,
    value,
  };
}

/** With an `original`, the node takes its span and label. */
export function binary(op: BinaryOp, a: Expr, b: Expr, original?: Expr): Expr {
  assertAlike(op, a, b);
  assert(!INTEGER_OPS.has(op) || isInteger(a.type), "this operation needs integers");
  assert(!BITWISE_OPS.has(op) || !isFloat(a.type), "a bitwise operation has float operands");
  return newBinary(op, a, b, original?.span ?? a.span ?? b.span, original?.label);
}

/** Most nodes are made here, so it does without `summarize`. */
function newBinary(op: BinaryOp, a: Expr, b: Expr, span?: Span, label?: string): Expr {
  const { type, lanes } = a;
  const hash = mix(mix(mixText(lanes, op), a.hash), b.hash);
  const size = Math.min(1 + a.size + b.size, LARGEST_SIZE);
  const readsMemory = a.readsMemory || b.readsMemory;
  return { kind: "binary", type, lanes, hash, size, readsMemory, span, label, op, a, b };
}

export function compare(op: CompareOp, a: Expr, b: Expr): Expr {
  assertAlike(op, a, b);
  const { hash, size, readsMemory, span } = summarize(op, [a, b]);
  return {
    kind: "compare",
    type: "bool",
    lanes: a.lanes,
    hash,
    size,
    readsMemory,
    span,
    label: undefined,
    op,
    a,
    b,
  };
}

/** The condition is a scalar, or has as many lanes as the arms. */
export function select(condition: Expr, ifTrue: Expr, ifFalse: Expr): Expr {
  assert(condition.type === "bool", "a condition must be bool");
  assertAlike("select", ifTrue, ifFalse);
  const { type, lanes } = ifTrue;
  const operands = [condition, ifTrue, ifFalse];
  const { hash, size, readsMemory, span } = summarize("select", operands);
  return {
    kind: "select",
    type,
    lanes,
    hash,
    size,
    readsMemory,
    span,
    label: undefined,
    condition,
    ifTrue,
    ifFalse,
  };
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
  const { hash, size, readsMemory, span } = summarize(name, args);
  return {
    kind: "call",
    type,
    lanes: first.lanes,
    hash,
    size,
    readsMemory,
    span,
    label: undefined,
    name,
    args,
  };
}

export function read(source: Source, args: readonly Expr[], element = 0): Expr {
  const isFunc = source.kind === "func";
  const dimensions = isFunc ? source.dimensions : source.dims.length;
  assert(args.length === dimensions, "a read has the wrong number of coordinates");
  assertIndices(args);
  const type = isFunc ? nth(source.types, element) : source.type;
  const { hash, size, span } = summarize(source.name + element, args);
  return {
    kind: "read",
    type,
    lanes: 1,
    hash,
    size,
    readsMemory: true,
    span,
    label: undefined,
    source,
    args,
    element,
  };
}

export function undef(type: ScalarType): Expr {
  const { hash, size, readsMemory, span } = summarize("undef", []);
  return { kind: "undef", type, lanes: 1, hash, size, readsMemory, span, label: undefined };
}

export function effect(
  kind: Effect["effect"],
  condition: Expr,
  message: Message,
  value: Expr,
): Expr {
  assert(condition.type === "bool", "a condition must be bool");
  const { hash, size, readsMemory, span } = summarize(kind, [
    value,
    condition,
    ...messageValues(message),
  ]);
  return {
    kind: "effect",
    type: value.type,
    lanes: 1,
    hash,
    size,
    readsMemory,
    span,
    label: undefined,
    effect: kind,
    condition,
    message,
    value,
  };
}

export function messageValues(message: Message): Expr[] {
  return message.filter((part) => typeof part !== "string");
}

export function load(buffer: Buffer, indices: readonly Expr[], lanes = 1, isAligned = false): Expr {
  assertIndices(indices);
  const { name, type } = buffer;
  const { hash, size, span } = summarize(name, indices);
  return {
    kind: "load",
    type,
    lanes,
    hash,
    size,
    readsMemory: true,
    span,
    label: undefined,
    buffer,
    indices,
    isAligned,
  };
}

export function vector(elements: readonly Expr[], lanes = elements.length): Expr {
  assert(elements.length === 1 || elements.length === lanes, "a vector lacks elements");
  const { type } = nth(elements, 0);
  const { hash, size, readsMemory, span } = summarize("vector", elements);
  return { kind: "vector", type, lanes, hash, size, readsMemory, span, label: undefined, elements };
}

export function lane(value: Expr, index: number): Expr {
  assert(index < value.lanes, "there is no such lane");
  const { hash, size, readsMemory, span } = summarize(`lane${index}`, [value]);
  return {
    kind: "lane",
    type: value.type,
    lanes: 1,
    hash,
    size,
    readsMemory,
    span,
    label: undefined,
    value,
    index,
  };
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
